/* Finds options that matched nothing. A mistyped pattern or a module of the wrong game would let a
 * run pass that tested something else than was meant, so those are errors. One that only had no
 * effect gets a note in the suite. */
#ifndef SUITE_UNUSED_OPTIONS_H
#define SUITE_UNUSED_OPTIONS_H

#include "results.h"
#include "suite.h"

/* After the work: these fail if a pattern or a setting matched nothing. Patterns about
 * certain rows are judged only if every frame has been seen. */
bool suite_check_patterns(const struct suite *suite, bool saw_every_frame, struct error *error);
bool suite_check_assignments(const struct suite *suite, struct error *error);

/* A module that no trace needed is an error, unless every trace ran on one that was given. */
bool suite_check_modules(struct suite *suite, const struct modules *modules, struct error *error);

/* All three, for the baseline too if it is not NULL. What is meant for a trace that was set aside
 * counts as used. */
bool suite_check_usage(struct suite *suite, const struct modules *baseline, bool saw_every_frame,
                       struct error *error);

/* Puts what that finds into the results of a run of the whole suite. */
void results_note_unused(struct results *results, struct suite *suite,
                         const struct modules *baseline);

#endif
