/* What the two searches share: building a commit once, judging it, and blaming it. */
#ifndef BISECT_JUDGE_H
#define BISECT_JUDGE_H

#include "bisect.h"
#include "commits.h"

enum standing {
    STANDING_UNKNOWN,
    STANDING_GOOD, /* it matches the traces */
    STANDING_BAD,
    STANDING_UNUSABLE, /* it does not build, does not load, or is incompatible */
};

struct tested {
    enum standing standing;
    char *remark; /* how it is bad, or why it is unusable */
    struct modules modules;
    struct results results; /* of a bad one */
};

struct judge {
    struct suite *suite;
    const struct bisect_request *request;
    struct commits commits;
    struct builder builder;
    struct tested *tested; /* for each commit */
    struct bisection *bisection;
};

/* It fails once the user has interrupted. */
bool may_go_on(const struct judge *judge, struct error *error);

/* The place of the trace that differs earliest. */
size_t clearest(const struct results *results);

/* Gives a commit its standing, unless it has one. These fail only where the bisection must end. */
bool judge_commit(struct judge *judge, size_t commit, struct error *error);

/* Runs two usable commits side by side on every trace. Free the results in any case. */
bool compare_commits(struct judge *judge, size_t before, size_t after, struct results *results,
                     struct error *error);

/* Runs a usable commit against itself, on the trace that differs earliest in the results. It fails
 * as VERDICT_NONDETERMINISTIC if two runs differ. Minding the clock takes up to a second more. */
bool check_repeatable(struct judge *judge, size_t commit, const struct results *results,
                      bool minds_clock, struct error *error);

/* Adds a culprit, once sure that both commits repeat themselves. The results are those that tell
 * `after` from `before`, and the suspects are a set of commits. */
bool blame(struct judge *judge, size_t before, size_t after, const uint64_t *suspects,
           const struct results *results, struct error *error);

/* The two searches. Both ends have been judged, and the good one is good. */
bool find_first_change(struct judge *judge, struct error *error);
bool find_all_changes(struct judge *judge, struct error *error);

#endif
