/* Runs traces again, and says what changed. */
#ifndef REPLAY_VERIFY_H
#define REPLAY_VERIFY_H

#include "results.h"
#include "suite.h"

struct verify_options {
    bool first; /* stop each trace at its first difference */
};

/* Fills in an outcome for each trace of the suite, in its order. */
void verify_suite(struct suite *suite, const struct verify_options *options,
                  struct results *results);

/* One trace, on the suite's modules. */
void verify_job(struct job *job, const struct verify_options *options, struct outcome *outcome);

/* Puts into the results whatever was given to the suite in vain. */
void check_suite_usage(struct suite *suite, struct results *results);

#endif
