/* Pulls two frame sources side by side, and judges the second by the first. Every command that
 * compares two runs does it here, and this is the one place that decides how they ended. */
#ifndef PLAYBACK_LOCKSTEP_H
#define PLAYBACK_LOCKSTEP_H

#include "compare/pair.h"
#include "source.h"

/* It borrows its pointers. All but the rules may be zero. */
struct lockstep_options {
    const struct rules *rules;
    bool compare_inputs; /* in a replay they are the same by construction */
    struct excuser excuser;
    bool stop_at_difference;
    bool stop_with_expected; /* the actual run is not pulled on once the expected one has ended */

    /* What can be called neither equal nor different is different: a lean trace's digest under a
     * tolerance, say. Otherwise it is an error. */
    bool doubt_is_difference;

    /* A fault that both runs have is no difference, and one that has gone is. Otherwise every
     * fault of the actual run counts, and one that has gone is a fix. */
    bool faults_must_repeat;

    /* A trace that the expected run should match. A note says if it does not. */
    const struct trace *reference;

    /* Called after each frame that both runs go on from, before they do. It may open the
     * actual one anew in the same place. False ends the comparison there, with no verdict. */
    bool (*between_frames)(void *context, uint64_t frame);
    void *context;
};

/* Neither source has been pulled yet, and both begin with the same frame. Unless it stops early,
 * the actual one is pulled to its end. What is found is added to the outcome. */
void lockstep_compare(struct source *expected, struct source *actual,
                      struct lockstep_options options, struct outcome *outcome);

/* For a run that is compared with nothing: pulls it to its end, and adds a fault or an error to the
 * outcome. Without either, the outcome is a match. */
void run_alone(struct source *source, struct outcome *outcome);

#endif
