/* Runs traces again, and says what changed. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "replay/suite/job.h"
#include "replay/suite/results.h"

enum judging {
    BY_COMPARISON,
    BY_BOTH,
    BY_RULES, /* `never` and `sometimes` */
};

/* Zeroed compares the suite's modules with the recordings, one trace after another. */
struct verify_options {
    bool first;    /* stop each trace at its first difference */
    unsigned jobs; /* traces at a time */
    bool split;    /* long traces, as split.h says. Only verify_traces() and verify_suite() do so */

    const struct modules *modules;  /* in place of the suite's, or NULL */
    const struct modules *baseline; /* in place of the recordings, for the games that it has */
    bool any_change, staggered;     /* see struct side_by_side */
    uint64_t last_frame;            /* likewise */
    bool resync;                    /* with a baseline: what differs by rounding only is a match */
    enum judging judging;
};

/* Fills in an outcome for each trace of the suite, in its order. */
void verify_traces(struct suite *suite, const struct verify_options *options,
                   struct results *results);

/* That, and then judges the whole: `sometimes`, one build for each game throughout, and
 * results_note_unused(). */
void verify_suite(struct suite *suite, const struct verify_options *options,
                  struct results *results);

/* One trace. */
void verify_entry(struct suite *suite, const struct suite_entry *entry,
                  const struct verify_options *options, struct outcome *outcome);
void verify_job(struct job *job, const struct verify_options *options, struct outcome *outcome);

#endif
