/* Plays all the way to a step in a new process, from frame 0, with no snapshot and no clone. Only
 * what comes about here is reported or kept. */
#ifndef GUIDED_RETRACE_H
#define GUIDED_RETRACE_H

#include "replay/rules/query_rules.h"
#include "steps.h"

/* Zeroed is closed. */
struct retrace {
    /* For callers to read. */
    struct outcome outcome; /* a match; or a fault, a NaN or a violated rule */
    struct playback playback;
    struct feature_scan scan;
    bool met_goal; /* in its last frame */

    struct start *start;
    struct recorder recorder;
};

/* The destination and the rules may be NULL. Close it in any case. */
bool retrace_run(struct retrace *retrace, const struct step *step,
                 const struct destination *destination, const struct query_rules *rules,
                 struct error *error);

/* Whether its trace matches when it is replayed in one more process. */
bool retrace_verifies(struct retrace *retrace);

/* Gives the trace its name. Otherwise it is gone once this is closed. */
bool retrace_publish(struct retrace *retrace, struct error *error);

void retrace_close(struct retrace *retrace);

#endif
