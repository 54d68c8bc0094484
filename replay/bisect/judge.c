#include "judge.h"

#include <unistd.h>

#include "os/program_file.h"
#include "replay/git.h"
#include "text/escape.h"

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

void tested_free(struct tested *tested)
{
    free(tested->remark);
    modules_free(&tested->modules);
    results_free(&tested->results);
    *tested = (struct tested){0};
}

/* A command runs at the top of the checkout, so that the files which it names are that commit's. */
static char *game_in(const char *tree, const char *game)
{
    if (!program_command(game))
        return format_text("%s/%s", tree, game);

    struct buffer command = {0};
    buffer_add_text(&command, COMMAND_PREFIX "cd ");
    escape_shell(&command, tree);
    buffer_print(&command, " || exit; %s", program_command(game));
    return buffer_text(&command);
}

static bool load_module(const struct judge *judge, const struct build *build, const char *game,
                        struct tested *tested, struct error *error)
{
    char *path = game_in(build->tree, game);
    bool is_there = program_command(game) || access(path, F_OK) == 0;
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

bool load_build(const struct judge *judge, const struct build *build, struct tested *tested,
                struct error *error)
{
    const struct texts *games = &judge->request->recipe.games;
    if (!build->made)
        set_unusable(tested, format_text("it does not build; see %s", build->log));
    for (size_t i = 0; i < games->count && !tested->standing; i++) {
        if (!load_module(judge, build, games->items[i], tested, error))
            return false;
    }
    return true;
}

/* A trace of a game that is not built here would run on the installed one, and never change. */
static bool choose_traces(struct judge *judge, const struct modules *modules, struct error *error)
{
    struct suite *suite = judge->suite;
    bool *kept = allocate(suite->count, sizeof *kept);
    size_t given = suite->count;
    for (size_t i = 0; i < suite->count; i++)
        kept[i] = !suite->entries[i].game || modules_have(modules, suite->entries[i].game);
    suite_keep(suite, kept);
    free(kept);

    if (suite->count == 0)
        return fail(error, "%s is the game %s, and none of these traces is of that game",
                    judge->request->recipe.games.items[0], modules->items[0].game);
    if (suite->count < given) {
        char *line = format_text("traces of other games are left out: %zu", given - suite->count);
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
    if (!may_go_on(judge, error) || !check_traces_unchanged(judge, error))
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
    else if (outcome->verdict == VERDICT_VIOLATED)
        buffer_print(&text, ": %s", outcome->first.message);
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

struct verify_options judging_options(const struct judge *judge, const struct modules *before,
                                      const struct modules *after)
{
    if (judge->request->rules)
        return (struct verify_options){
            .jobs = judge->request->jobs, .modules = after, .judging = BY_RULES};

    return (struct verify_options){
        .first = true,
        .split = judge->request->split,
        .jobs = judge->request->jobs,
        .modules = after,
        .baseline = before,
        .any_change = before != NULL,
        .resync = before && judge->request->resync,
    };
}

static bool run_traces(struct judge *judge, size_t commit, struct error *error)
{
    struct tested *tested = &judge->tested[commit];
    const struct modules *good = &judge->tested[judge->commits.good].modules;
    bool is_against_good = compares_with_good(judge->request);
    struct verify_options options =
        judging_options(judge, is_against_good ? good : NULL, &tested->modules);
    judge_traces(judge, &options, &tested->results);

    /* What a lean trace's digests cannot settle, such as a tolerance, the good build can. */
    options.baseline = good;
    bool may_settle = !is_against_good && !judge->request->rules && commit != judge->commits.good;
    for (size_t i = 0; may_settle && i < tested->results.count; i++) {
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

static void tell_standing(const struct judge *judge, size_t commit, const char *suffix)
{
    static const char *const words[] = {"", "good", "bad", "skipped"};
    const struct tested *tested = &judge->tested[commit];
    const char *name = judge->commits.items[commit].name;
    char *subject = git_subject(name);
    char *line =
        format_text("%.*s %-7s %s%s", SHORT_COMMIT, name, words[tested->standing], subject, suffix);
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
    if (!load_build(judge, build, tested, error))
        return false;
    if (!tested->standing && commit == judge->commits.good &&
        !choose_traces(judge, &tested->modules, error))
        return false;
    check_games(judge->suite, tested);
    return tested->standing || run_traces(judge, commit, error);
}

static bool build_and_judge(struct judge *judge, size_t commit, enum reuse reuse, bool again,
                            struct error *error)
{
    struct build build;
    judge->request->begin(judge->commits.items[commit].name);
    bool good =
        builder_get(&judge->builder, judge->commits.items[commit].name, reuse, &build, error) &&
        judge_build(judge, commit, &build, error);
    judge->tested[commit].build_number = build.reused ? 0 : judge->builder.builds;

    good = may_go_on(judge, error) && good;
    if (good)
        tell_standing(judge, commit,
                      build.reused ? " (built earlier)"
                      : again      ? " (built again)"
                                   : "");
    build_free(&build);
    return good;
}

bool judge_commit(struct judge *judge, size_t commit, struct error *error)
{
    /* An end that failed may have lacked only a compiler, and nothing can be done without it. */
    bool is_end = commit == judge->commits.good || commit == judge->commits.count - 1;
    enum reuse reuse = judge->request->rebuild ? REUSE_NOTHING : is_end ? REUSE_SUCCESS : REUSE_ALL;
    return judge->tested[commit].standing || build_and_judge(judge, commit, reuse, false, error);
}

bool judge_again(struct judge *judge, size_t commit, struct error *error)
{
    struct tested *tested = &judge->tested[commit];
    struct tested earlier = *tested;
    *tested = (struct tested){0};
    bool good = build_and_judge(judge, commit, REUSE_NOTHING, true, error);

    bool is_alike =
        good && tested->standing == earlier.standing &&
        (tested->standing != STANDING_BAD || strcmp(tested->remark, earlier.remark) == 0);
    tested_free(&earlier);
    return good && (is_alike || fail_as_stale(judge, commit, error));
}

bool fail_as_stale(struct judge *judge, size_t commit, struct error *error)
{
    judge->is_stale = true;
    return fail_as(error, VERDICT_NONDETERMINISTIC,
                   "no commit is blamed, because %.*s behaved differently when it was built again: "
                   "either the build uses something outside the tree that keeps changing, or the "
                   "game is nondeterministic, and retick check finds the cause",
                   SHORT_COMMIT, judge->commits.items[commit].name);
}

bool is_usable(const struct judge *judge, size_t commit)
{
    return judge->tested[commit].standing == STANDING_GOOD ||
           judge->tested[commit].standing == STANDING_BAD;
}

static void add_ancestry(const struct commits *commits, uint64_t *set, size_t commit)
{
    for (size_t word = 0; word < commits->set_words; word++)
        set[word] |= ancestry_of(commits, commit)[word];
}

bool find_predecessors(struct judge *judge, size_t commit, uint64_t *predecessors,
                       uint64_t *suspects, struct error *error)
{
    const struct commits *commits = &judge->commits;
    uint64_t *covered = commit_set(commits);
    bool has_good = descends_from(commits, commit, commits->good);
    bool good = true;
    set_add(suspects, commit);
    for (size_t i = commit; good && i-- > 0;) {
        /* The good commit stands for all that came before it. */
        bool is_older = has_good && i != commits->good && !commits->items[i].in_range;
        if (is_older || set_has(covered, i) || !descends_from(commits, commit, i))
            continue;

        good = judge_commit(judge, i, error);
        if (is_usable(judge, i)) {
            set_add(predecessors, i);
            add_ancestry(commits, covered, i);
        } else if (commits->items[i].in_range) {
            set_add(suspects, i);
        }
    }
    free(covered);
    return good;
}
