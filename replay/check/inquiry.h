/* The course of one check: the experiments that it makes, and what it has concluded so far. */
#ifndef CHECK_INQUIRY_H
#define CHECK_INQUIRY_H

#include "check.h"

struct inquiry {
    struct bench bench;
    struct diagnosis *diagnosis;
    struct trial_result baseline; /* of two runs that are both held still */
    unsigned trials;

    bool is_program;
    bool erratic; /* runs differ with all held still, so no experiment can tell any more */
    bool broken;
    struct error error;
};

static inline bool can_go_on(const struct inquiry *inquiry)
{
    return !inquiry->broken && !inquiry->erratic;
}

static inline bool is_guilty(const struct inquiry *inquiry, enum mechanism mechanism)
{
    return inquiry->diagnosis->findings[mechanism].first.found;
}

static inline bool has_used(const struct inquiry *inquiry, enum use_kind kind)
{
    return inquiry->diagnosis->uses[kind].count > 0;
}

/* Over all of the trace, against a control that is held still. */
struct trial whole_trial(const struct inquiry *inquiry, struct probe_setup varied);

/* The same trial, only as far as that difference. */
struct trial trial_up_to(struct trial trial, const struct difference *difference);

/* Free the result. If the trial cannot be run, the inquiry is broken. */
struct trial_result run_trial(struct inquiry *inquiry, const struct trial *trial);

/* Whether a trial gives a difference in the same frame as that one. */
bool repeats_difference(struct inquiry *inquiry, const struct trial *trial,
                        const struct difference *difference);

/* Runs a trial, and blames the mechanism if that makes a difference that chance does not explain.
 * True if it made any. */
bool experiment(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                const struct trial *trial);

/* Of two differences by one mechanism, the earlier stands. The trial may be NULL. */
void blame_mechanism(struct inquiry *inquiry, enum mechanism mechanism, const char *condition,
                     const struct difference *first, const struct trial *trial);

/* For two runs that differed with all held still. */
void blame_chance(struct inquiry *inquiry, const struct difference *first);

/* The stages, each in a file of its name. */
void try_variations(struct inquiry *inquiry);
void try_snapshots(struct inquiry *inquiry, bool rollback);
void compare_with_recording(struct inquiry *inquiry);

/* In program.c: in place of try_variations(); and, since what the probe has seen of a program is
 * only the bridge to it, a note in place of that. */
void try_program_variations(struct inquiry *inquiry);
void forget_bridge(struct inquiry *inquiry);

/* Says for each finding how early the snapshots of its two runs differ. */
void compare_snapshots(struct inquiry *inquiry);

#endif
