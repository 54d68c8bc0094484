#include "judge.h"

#include <unistd.h>

#include "replay/git.h"
#include "replay/suite/schedule.h"
#include "replay/verify/verify.h"

bool may_go_on(const struct judge *judge, struct error *error)
{
    return !suite_is_stopped(judge->suite) ||
           fail(error, "interrupted; a rerun reuses the builds that were finished");
}

static void set_unusable(struct tested *tested, char *remark)
{
    tested->standing = STANDING_UNUSABLE;
    tested->remark = remark;
}

static bool load_module(const struct judge *judge, const struct build *build, const char *game,
                        struct tested *tested, struct error *error)
{
    char *path = format_text("%s/%s", build->tree, game);
    bool is_there = access(path, F_OK) == 0;
    bool loaded = is_there && modules_add(&tested->modules, path, judge->suite->launch, error);
    free(path);

    if (!is_there)
        set_unusable(tested, format_text("its build does not make %s; see %s", game, build->log));
    else if (!loaded && error->no_module)
        set_unusable(
            tested,
            format_text(
                "its module does not load (if a library is missing, name it with --keep): %s",
                error->message));

    /* Any other trouble, such as a worker that does not start, is not about this commit. */
    return loaded || tested->standing == STANDING_UNUSABLE;
}

/* A trace of a game that is not built here would run on the installed one, and never change. */
static bool choose_traces(struct judge *judge, const struct modules *modules, struct error *error)
{
    struct suite *suite = judge->suite;
    bool *kept = allocate(suite->count, sizeof *kept);
    suite_survey(suite);
    for (size_t i = 0; i < suite->count; i++)
        kept[i] = !suite->entries[i].game || modules_have(modules, suite->entries[i].game);
    suite_keep(suite, kept);
    free(kept);

    if (suite->count == 0)
        return fail(error, "%s is the game %s, and none of these traces is of that game",
                    judge->request->recipe.games.items[0], modules->items[0].game);
    if (suite->aside_count > 0) {
        char *line = format_text("traces of other games are left out: %zu", suite->aside_count);
        judge->request->tell(line);
        free(line);
    }
    return true;
}

static void check_games(const struct suite *suite, struct tested *tested)
{
    for (size_t i = 0; i < suite->count && !tested->standing; i++) {
        const char *game = suite->entries[i].game;
        if (game && !modules_have(&tested->modules, game))
            set_unusable(tested, format_text("its build is not the game %s", game));
    }
}

size_t clearest(const struct results *results)
{
    size_t best = 0;
    for (size_t i = 1; i < results->count; i++) {
        const struct difference *first = &results->outcomes[i].first;
        const struct difference *rival = &results->outcomes[best].first;
        if (first->found && (!rival->found || first->frame < rival->frame))
            best = i;
    }
    return best;
}

static bool check_judged(const struct judge *judge, const struct results *results,
                         struct error *error)
{
    if (!may_go_on(judge, error))
        return false;

    const char *trouble = results_trouble(results);
    for (size_t i = 0; trouble && i < results->count; i++) {
        if (results->outcomes[i].message == trouble)
            return fail_as(error, results->outcomes[i].verdict, "%s: %s", results->outcomes[i].path,
                           trouble);
    }
    return true;
}

static char *describe(const struct outcome *outcome)
{
    struct buffer text = {0};
    report_headline(&text, (struct report_style){0}, outcome);
    if (outcome->first.field)
        buffer_print(&text, ", in %s", outcome->first.field);
    return buffer_text(&text);
}

static void conclude(struct tested *tested)
{
    const struct results *results = &tested->results;
    for (size_t i = 0; i < results->count && !tested->standing; i++) {
        if (results->outcomes[i].verdict >= VERDICT_INCOMPATIBLE)
            set_unusable(tested, describe(&results->outcomes[i]));
    }

    if (!tested->standing && results_verdict(results) == VERDICT_MATCH) {
        tested->standing = STANDING_GOOD;
    } else if (!tested->standing) {
        tested->standing = STANDING_BAD;
        tested->remark = describe(&results->outcomes[clearest(results)]);
    }
    if (tested->standing != STANDING_BAD)
        results_free(&tested->results);
}

static bool run_traces(struct judge *judge, size_t commit, struct error *error)
{
    struct tested *tested = &judge->tested[commit];
    struct verify_options options = {
        .first = true,
        .jobs = judge->request->jobs,
        .modules = &tested->modules,
    };
    verify_traces(judge->suite, &options, &tested->results);

    /* What a lean trace's digests cannot settle, such as a tolerance, the good build can. */
    options.baseline = &judge->tested[judge->commits.good].modules;
    for (size_t i = 0; commit != judge->commits.good && i < tested->results.count; i++) {
        struct outcome *outcome = &tested->results.outcomes[i];
        if (outcome->verdict == VERDICT_ERROR && !outcome->no_module) {
            outcome_free(outcome);
            verify_entry(judge->suite, &judge->suite->entries[i], &options, outcome);
        }
    }

    if (!check_judged(judge, &tested->results, error))
        return false;
    conclude(tested);
    return true;
}

static void tell_standing(const struct judge *judge, size_t commit, bool reused)
{
    static const char *const words[] = {"", "good", "bad", "skipped"};
    const struct tested *tested = &judge->tested[commit];
    const char *name = judge->commits.items[commit].name;
    char *subject = git_subject(name);
    char *line = format_text("%.*s %-7s %s%s", SHORT_COMMIT, name, words[tested->standing], subject,
                             reused ? " (built earlier)" : "");
    char *reason = format_text("%*s %s", SHORT_COMMIT, "", tested->remark ? tested->remark : "");
    judge->request->tell(line);
    if (tested->standing == STANDING_UNUSABLE)
        judge->request->tell(reason);
    free(reason);
    free(line);
    free(subject);
}

static bool judge_build(struct judge *judge, size_t commit, const struct build *build,
                        struct error *error)
{
    struct tested *tested = &judge->tested[commit];
    const struct texts *games = &judge->request->recipe.games;
    if (!build->made)
        set_unusable(tested, format_text("it does not build; see %s", build->log));
    for (size_t i = 0; i < games->count && !tested->standing; i++) {
        if (!load_module(judge, build, games->items[i], tested, error))
            return false;
    }

    if (!tested->standing && commit == judge->commits.good &&
        !choose_traces(judge, &tested->modules, error))
        return false;
    check_games(judge->suite, tested);
    return tested->standing || run_traces(judge, commit, error);
}

bool judge_commit(struct judge *judge, size_t commit, struct error *error)
{
    if (judge->tested[commit].standing)
        return true;

    /* An end that failed may have lacked only a compiler, and nothing can be done without it. */
    bool is_end = commit == judge->commits.good || commit == judge->commits.count - 1;
    enum reuse reuse = judge->request->rebuild ? REUSE_NOTHING : is_end ? REUSE_SUCCESS : REUSE_ALL;
    struct build build;
    judge->request->begin(judge->commits.items[commit].name);
    bool good =
        builder_get(&judge->builder, judge->commits.items[commit].name, reuse, &build, error) &&
        judge_build(judge, commit, &build, error);

    good = may_go_on(judge, error) && good;
    if (good)
        tell_standing(judge, commit, build.reused);
    build_free(&build);
    return good;
}
