/* What the two searches share: building a commit once, judging it, and blaming it. */
#ifndef BISECT_JUDGE_H
#define BISECT_JUDGE_H

#include "bisect.h"
#include "commits.h"
#include "replay/verify/verify.h"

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
    size_t build_number;    /* among this bisection's builds, from 1; 0 for one from the cache */
};

void tested_free(struct tested *tested);

struct judge {
    struct suite *suite;
    const struct bisect_request *request;
    struct commits commits;
    struct builder builder;
    struct tested *tested; /* for each commit */
    struct bisection *bisection;
    uint64_t *trace_digests; /* by each entry's place */
    bool has_uncommitted;    /* the bad end is a commit that was made of the working tree */
    bool is_stale;           /* two builds of one commit did not behave alike */

    /* Set with a failure, if the search should go on with this commit for its good end. */
    char *new_good;
};

static inline bool compares_with_good(const struct bisect_request *request)
{
    return request->against_good || request->resync;
}

/* Before anything is built: the traces must open, and the options must fit them. */
bool check_request(struct judge *judge, struct error *error);

/* Verdicts on different traces cannot be weighed against each other. */
bool check_traces_unchanged(const struct judge *judge, struct error *error);

/* It fails once the user has interrupted. */
bool may_go_on(const struct judge *judge, struct error *error);

/* The place of the trace that differs earliest. */
size_t clearest(const struct results *results);

/* To compare a build with an earlier one, or for NULL with the recordings. */
struct verify_options judging_options(const struct judge *judge, const struct modules *before,
                                      const struct modules *after);

/* As verify_traces() and verify_entry(), but a `sometimes` that holds in no trace is a violation in
 * each. */
void judge_traces(const struct judge *judge, const struct verify_options *options,
                  struct results *results);
void judge_entry(const struct judge *judge, const struct suite_entry *entry,
                 const struct verify_options *options, struct outcome *outcome);

/* Makes a match of each trace that failed in the same way at an earlier commit. */
void forgive_old_violations(struct results *results, const struct results *earlier);

/* Loads a build's modules, or marks it unusable. */
bool load_build(const struct judge *judge, const struct build *build, struct tested *tested,
                struct error *error);

/* Gives a commit its standing, unless it has one. These fail only where the bisection must end. */
bool judge_commit(struct judge *judge, size_t commit, struct error *error);

/* Builds a commit that has a standing once more, and fails as stale if that changes anything. */
bool judge_again(struct judge *judge, size_t commit, struct error *error);
bool fail_as_stale(struct judge *judge, size_t commit, struct error *error);

bool is_usable(const struct judge *judge, size_t commit);

/* Finds a commit's parents, with the nearest usable ancestors standing in for those that are not.
 * `suspects` gets the commit and all that lie between. */
bool find_predecessors(struct judge *judge, size_t commit, uint64_t *predecessors,
                       uint64_t *suspects, struct error *error);

/* Runs two usable commits side by side on every trace. Free the results in any case. */
bool compare_commits(struct judge *judge, size_t before, size_t after, struct results *results,
                     struct error *error);

/* Runs a usable commit against itself, on the trace that differs earliest in the results. It fails
 * as VERDICT_NONDETERMINISTIC if two runs differ. Minding the clock takes up to a second more. */
bool check_repeatable(struct judge *judge, size_t commit, const struct results *results,
                      bool minds_clock, struct error *error);

struct accusation {
    size_t before;   /* a commit that lacks the change */
    size_t neighbor; /* the last usable one that does */
    size_t after;
    const uint64_t *suspects;       /* a set of commits */
    const struct results *evidence; /* that tells `after` from `before` */
};

/* Adds a culprit, once sure that its builds are fresh and repeat themselves. */
bool blame(struct judge *judge, const struct accusation *accusation, struct error *error);

/* Runs `why` on its two neighbors and that trace, if they have debug information. */
void explain_culprit(struct judge *judge, const struct accusation *accusation,
                     const struct suite_entry *entry, struct culprit *culprit);

/* Gives the culprit the fewest hunks that make the same first difference in that trace. */
bool find_hunks(struct judge *judge, const struct accusation *accusation,
                const struct suite_entry *entry, struct culprit *culprit, struct error *error);

/* The two searches. Both ends have been judged, and the good one is good. */
bool find_first_change(struct judge *judge, struct error *error);
bool find_all_changes(struct judge *judge, struct error *error);

#endif
