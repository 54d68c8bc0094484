/* One experiment of retick check: two replays of a trace side by side, in conditions that differ in
 * one thing. They are compared with each other, so a lean trace serves as well as a full one. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "replay/suite/job.h"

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
    bool add_pilot;
    uint64_t last_frame;

    /* If not 0: this often, the varied side is replaced by a new process that has loaded the
     * control's snapshot. */
    uint64_t restore_interval;
};

/* Zeroed is empty. */
struct trial_result {
    struct difference first; /* the control's value is the expected one */
    bool inconclusive;       /* the earlier session did not live to its end */

    /* About the control. */
    struct observations seen;
    struct difference fault;
    enum verdict fault_verdict;
    bool has_snapshots;
    bool has_pilot;
};

/* It stops at the first difference. It fails if the control cannot be created, or the trace read.
 * Free the result in any case. */
bool trial_run(const struct bench *bench, const struct trial *trial, struct trial_result *result,
               struct error *error);
void trial_result_free(struct trial_result *result);

#endif
