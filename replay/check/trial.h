/* One experiment of retick check: two replays of a trace side by side, in conditions that differ in
 * one thing. They are compared with each other, so a lean trace serves as well as a full one. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "replay/why/why.h"

/* What all the trials of a trace share. It borrows the first three. */
struct bench {
    struct job *job;
    const char *module;
    const char *probe;
    uint64_t sound_frames; /* the last frame that the game is known to survive */
};

struct trial {
    struct probe_setup control;
    struct probe_setup varied;
    const char *const *environments[2]; /* changes for each of those, as in a launch; or NULL */
    bool add_pilot;
    uint64_t last_frame;

    /* If not 0: this often, up to its `last_reload`, the varied side is replaced by a new process
     * that has loaded the control's snapshot. */
    uint64_t restore_interval;

    /* If not 0: this often, both sides take a snapshot, and the trial ends where those differ. */
    uint64_t snapshot_interval;

    struct use_list *uses; /* to get the control's list of each kind, or NULL */
};

/* Zeroed is empty. */
struct trial_result {
    struct difference first;      /* the control's value is the expected one */
    uint64_t snapshots_differ_at; /* or 0 */
    bool addresses_differ;

    /* The earlier session did not live to its end, or run() returned while it ran ahead. */
    bool inconclusive;

    /* About the control. */
    struct fp_change fp_change;
    double create_seconds;
    uint64_t allocating_frame;
    struct difference fault;
    enum verdict fault_verdict;
    bool has_snapshots;
    bool has_pilot;
    bool has_loop;
    uint32_t flags;
};

/* It stops at the first difference. It fails if the control cannot be created, or the trace read.
 * Free the result in any case. */
bool trial_run(const struct bench *bench, const struct trial *trial, struct trial_result *result,
               struct error *error);
void trial_result_free(struct trial_result *result);

/* Where its two runs began to differ. Both must stay in one process throughout. */
void trial_explain(const struct bench *bench, const struct trial *trial, struct origins *origins);

#endif
