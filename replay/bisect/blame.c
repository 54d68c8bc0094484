/* Compares the builds of two commits, and makes sure of a difference before a commit is named. */
#include "judge.h"

#include <inttypes.h>

#include "replay/git.h"
#include "replay/verify/baseline.h"
#include "replay/verify/verify.h"

/* Pairs of runs. A game that goes either way by a coin's toss slips through one time in 64. */
#define CONFIRMATIONS 6

/* For a run between usable commits, which has no excuse. */
static bool check_ran(const struct judge *judge, const struct outcome *outcome, struct error *error)
{
    return may_go_on(judge, error) &&
           (!outcome->message ||
            fail_as(error, outcome->verdict, "%s: %s", outcome->path, outcome->message));
}

static struct verify_options options_for_pair(const struct judge *judge, size_t before,
                                              size_t after, bool first)
{
    return (struct verify_options){
        .first = first,
        .jobs = judge->request->jobs,
        .modules = &judge->tested[after].modules,
        .baseline = &judge->tested[before].modules,
        .any_change = true,
    };
}

bool compare_commits(struct judge *judge, size_t before, size_t after, struct results *results,
                     struct error *error)
{
    struct verify_options options = options_for_pair(judge, before, after, true);
    verify_traces(judge->suite, &options, results);
    for (size_t i = 0; i < results->count; i++) {
        if (!check_ran(judge, &results->outcomes[i], error))
            return false;
    }
    return true;
}

bool check_repeatable(struct judge *judge, size_t commit, const struct results *results,
                      bool minds_clock, struct error *error)
{
    const struct suite_entry *entry = &judge->suite->entries[clearest(results)];
    const struct modules *modules = &judge->tested[commit].modules;

    /* What comes after the difference has no bearing on who made it. */
    struct job job;
    struct side_by_side manner = {
        .stop_at_difference = true,
        .any_change = true,
        .job = &job,
        .last_frame = results->outcomes[clearest(results)].first.last_frame + 1,
    };

    bool same = true;
    for (int i = 0; same && i < CONFIRMATIONS; i++) {
        struct outcome outcome = {0};
        manner.staggered = minds_clock && i == CONFIRMATIONS - 1;
        if (job_open(&job, judge->suite, entry, &outcome))
            compare_builds(modules, modules, manner, &outcome);
        job_close(&job);

        bool ran = check_ran(judge, &outcome, error);
        same = ran && !outcome.first.found;
        if (ran && !same)
            error_set(error, VERDICT_NONDETERMINISTIC,
                      "the game is nondeterministic, so no commit is blamed: two runs of one build "
                      "(%.*s) on %s differ at frame %" PRIu64 " (%s); retick check finds the cause",
                      SHORT_COMMIT, judge->commits.items[commit].name, entry->path,
                      outcome.first.frame,
                      outcome.first.field ? outcome.first.field : outcome.first.message);
        outcome_free(&outcome);
    }
    return same;
}

/* A full trace that told the two apart has the values, and only the fields that it was judged by.
 */
static void tell_apart(struct judge *judge, size_t before, size_t after,
                       const struct results *results, struct outcome *outcome)
{
    size_t place = clearest(results);
    const struct outcome *known = &results->outcomes[place];
    struct verify_options options = options_for_pair(judge, before, after, false);
    if (!known->against_baseline && known->first.has_values)
        options.baseline = NULL;
    verify_entry(judge->suite, &judge->suite->entries[place], &options, outcome);
}

bool blame(struct judge *judge, size_t before, size_t after, const uint64_t *suspects,
           const struct results *results, struct error *error)
{
    if (!check_repeatable(judge, after, results, false, error) ||
        !check_repeatable(judge, before, results, false, error))
        return false;

    struct culprit *culprit = APPEND(judge->bisection->culprits, judge->bisection->count);
    for (size_t i = 0; i < judge->commits.count; i++) {
        if (set_has(suspects, i)) {
            texts_add(&culprit->candidates, "%s", judge->commits.items[i].name);
            *APPEND(culprit->subjects.items, culprit->subjects.count) =
                git_subject(judge->commits.items[i].name);
        }
    }
    for (size_t i = 0; i < results->count; i++)
        culprit->trace_count += results->outcomes[i].verdict != VERDICT_MATCH;

    tell_apart(judge, before, after, results, &culprit->outcome);
    return check_ran(judge, &culprit->outcome, error) &&
           (culprit->outcome.first.found ||
            fail_as(
                error, VERDICT_NONDETERMINISTIC,
                "the game is nondeterministic, so no commit is blamed: %s differed at %.*s once, "
                "but not again; retick check finds the cause",
                culprit->outcome.path, SHORT_COMMIT, judge->commits.items[after].name));
}
