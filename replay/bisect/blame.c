/* Compares the builds of two commits, and makes sure of a difference before a commit is named. */
#include "judge.h"

#include <inttypes.h>

#include "replay/git.h"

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
                                              size_t after)
{
    return judging_options(judge, &judge->tested[before].modules, &judge->tested[after].modules);
}

bool compare_commits(struct judge *judge, size_t before, size_t after, struct results *results,
                     struct error *error)
{
    struct verify_options options = options_for_pair(judge, before, after);
    judge_traces(judge, &options, results);
    if (judge->request->rules)
        forgive_old_violations(results, &judge->tested[before].results);
    if (!check_traces_unchanged(judge, error))
        return false;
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
    struct verify_options options = {
        .first = true,
        .modules = modules,
        .baseline = modules,
        .any_change = true,
        .last_frame = results->outcomes[clearest(results)].first.last_frame + 1,
    };

    bool same = true;
    for (int i = 0; same && i < CONFIRMATIONS; i++) {
        struct outcome outcome = {0};
        options.staggered = minds_clock && i == CONFIRMATIONS - 1;
        verify_entry(judge->suite, entry, &options, &outcome);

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

/* The cache may be stale, and what the build takes from outside the tree may have changed since
 * this bisection began. So the culprit's build must be of this bisection, and the build that lacks
 * the change must be later still. */
static bool confirm_builds(struct judge *judge, const struct accusation *accusation,
                           struct error *error)
{
    const struct tested *after = &judge->tested[accusation->after];
    if (!after->build_number && !judge_again(judge, accusation->after, error))
        return false;
    return judge->tested[accusation->neighbor].build_number > after->build_number ||
           judge_again(judge, accusation->neighbor, error);
}

static bool check_suspects(const struct judge *judge, const uint64_t *suspects, struct error *error)
{
    for (size_t i = 0; i < judge->commits.count; i++) {
        if (set_has(suspects, i) && !check_history(&judge->commits, i, error))
            return false;
    }
    return true;
}

/* A commit that changes what a snapshot means cannot be resynced with the good end, and so shows
 * the rounding of every commit before it. Against its own neighbor, it is innocent. */
static bool check_own_change(struct judge *judge, const struct accusation *accusation,
                             struct error *error)
{
    if (!judge->request->resync || accusation->neighbor == accusation->before)
        return true;

    struct results results;
    bool good = compare_commits(judge, accusation->neighbor, accusation->after, &results, error);
    if (good && results_verdict(&results) == VERDICT_MATCH) {
        judge->new_good = copy_text(judge->commits.items[accusation->after].name);
        good = fail(error, "no commit changed more than rounding");
    }
    results_free(&results);
    return good;
}

static struct culprit *add_culprit(struct judge *judge, const struct accusation *accusation)
{
    struct culprit *culprit = APPEND(judge->bisection->culprits, judge->bisection->count);
    for (size_t i = 0; i < judge->commits.count; i++) {
        if (set_has(accusation->suspects, i)) {
            texts_add(&culprit->candidates, "%s", judge->commits.items[i].name);
            *APPEND(culprit->subjects.items, culprit->subjects.count) =
                git_subject(judge->commits.items[i].name);
        }
    }
    for (size_t i = 0; i < accusation->evidence->count; i++)
        culprit->trace_count += accusation->evidence->outcomes[i].verdict != VERDICT_MATCH;
    culprit->is_uncommitted =
        judge->has_uncommitted && accusation->after == judge->commits.count - 1;
    return culprit;
}

bool blame(struct judge *judge, const struct accusation *accusation, struct error *error)
{
    const struct results *evidence = accusation->evidence;
    if (!check_suspects(judge, accusation->suspects, error) ||
        !check_own_change(judge, accusation, error) ||
        !check_repeatable(judge, accusation->after, evidence, false, error) ||
        !check_repeatable(judge, accusation->before, evidence, false, error))
        return false;

    /* A full trace that told the two apart has the values, and only the fields that it was judged
     * by. The evidence does not outlast a new build. */
    const struct suite_entry *entry = &judge->suite->entries[clearest(evidence)];
    const struct outcome *known = &evidence->outcomes[clearest(evidence)];
    struct verify_options options = options_for_pair(judge, accusation->before, accusation->after);
    options.first = false;
    if (!known->against_baseline && known->first.has_values)
        options.baseline = NULL;

    struct culprit *culprit = add_culprit(judge, accusation);
    if (!confirm_builds(judge, accusation, error))
        return false;
    judge_entry(judge, entry, &options, &culprit->outcome);
    if (!check_ran(judge, &culprit->outcome, error))
        return false;
    if (!culprit->outcome.first.found)
        return fail_as_stale(judge, accusation->after, error);

    explain_culprit(judge, accusation, entry, culprit);
    return may_go_on(judge, error) &&
           (!judge->request->hunks || find_hunks(judge, accusation, entry, culprit, error)) &&
           check_traces_unchanged(judge, error);
}
