/* The outcomes of a command over several traces. Text, JSON and every other report come from this.
 */
#ifndef SUITE_RESULTS_H
#define SUITE_RESULTS_H

#include "compare/outcome.h"

/* Zeroed is empty. */
struct results {
    struct outcome *outcomes;
    size_t count;
    char *message;      /* why the run as a whole cannot be trusted, or NULL */
    struct texts notes; /* about the run as a whole */
    struct texts unmet; /* the `sometimes` rules that held in no trace */
};

void results_init(struct results *results, size_t count);
void results_fail(struct results *results, const struct error *error);

/* Once they have the outcomes of a whole suite, and not of one shard. */
void results_judge_expectations(struct results *results);

enum verdict results_verdict(const struct results *results);

/* What stands in the way of judging any build at all, or NULL. A module that does not load or is
 * incompatible does not, nor does a rule that cannot be judged: that is about this one build. */
const char *results_trouble(const struct results *results);

void results_free(struct results *results);

#endif
