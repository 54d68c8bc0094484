/* Goes on inside a commit. Each choice of its hunks becomes a commit on top of its neighbor, and is
 * built and compared on the one trace that differs earliest. */
#include "judge.h"

#include <inttypes.h>

#include "narrow.h"

/* Builds for one commit. */
#define MOST_TRIALS 500

struct trial {
    char *commit;
    enum response response;
};

struct hunk_search {
    struct judge *judge;
    const struct accusation *accusation;
    const struct suite_entry *entry;
    struct changeset changeset;
    char *wanted; /* the first difference that the whole commit makes */

    bool afresh; /* no build goes on from the one before */
    struct trial *trials;
    size_t trial_count;
    bool failed;
    struct error *error;
};

/* As text, so that two can be compared. A fault's message may hold an address, and is left out. */
static char *first_difference(const struct hunk_search *search, const struct modules *modules)
{
    const struct judge *judge = search->judge;
    struct verify_options options =
        judging_options(judge, &judge->tested[search->accusation->before].modules, modules);
    struct outcome outcome = {0};
    judge_entry(judge, search->entry, &options, &outcome);

    struct buffer text = {0};
    const struct difference *first = &outcome.first;
    if (outcome.verdict == VERDICT_VIOLATED) /* which rule counts, and not when */
        buffer_add_text(&text, first->message);
    else
        buffer_print(&text, "%s %" PRIu64 " %s ", verdict_name(outcome.verdict), first->frame,
                     first->field ? first->field : "");
    if (!judge->request->resync) /* other hunks may round it otherwise */
        value_print(&text, &first->actual);
    outcome_free(&outcome);
    return buffer_text(&text);
}

static enum response run_build(struct hunk_search *search, const char *commit, bool afresh)
{
    struct judge *judge = search->judge;
    struct build build;
    struct tested tested = {0};
    bool good = builder_try(&judge->builder, commit, afresh, &build, search->error) &&
                load_build(judge, &build, &tested, search->error);

    enum response response = RESPONSE_UNUSABLE;
    if (good && !tested.standing) {
        char *difference = first_difference(search, &tested.modules);
        response = strcmp(difference, search->wanted) == 0 ? RESPONSE_SAME : RESPONSE_OTHER;
        free(difference);
    }
    tested_free(&tested);
    build_free(&build);
    search->failed = !may_go_on(judge, search->error) || !good;
    return search->failed ? RESPONSE_STOP : response;
}

static enum response try_choice(struct hunk_search *search, const bool *chosen, bool afresh)
{
    char *commit = changeset_commit(&search->changeset, chosen, search->error);
    search->failed = !commit;
    enum response response = commit ? run_build(search, commit, afresh) : RESPONSE_STOP;
    free(commit);
    return response;
}

static void tell_trial(const struct hunk_search *search, const bool *chosen, enum response response)
{
    static const char *const words[] = {"make the difference", "do not make it", "do not build"};
    size_t count = 0;
    for (size_t i = 0; i < search->changeset.count; i++)
        count += chosen[i];
    char *line =
        format_text("%zu of %zu hunks %s", count, search->changeset.count, words[response]);
    search->judge->request->tell(line);
    free(line);
}

/* The same files always make the same commit, by which an earlier answer is found. */
static enum response ask(void *context, const bool *chosen)
{
    struct hunk_search *search = context;
    char *commit = changeset_commit(&search->changeset, chosen, search->error);
    search->failed = !commit;
    for (size_t i = 0; commit && i < search->trial_count; i++) {
        if (strcmp(search->trials[i].commit, commit) == 0) {
            free(commit);
            return search->trials[i].response;
        }
    }
    if (!commit || search->trial_count == MOST_TRIALS) {
        free(commit);
        return RESPONSE_STOP;
    }

    enum response response = run_build(search, commit, search->afresh);
    *APPEND(search->trials, search->trial_count) = (struct trial){commit, response};
    if (response != RESPONSE_STOP)
        tell_trial(search, chosen, response);
    return response;
}

static char *quote(void *context, size_t place)
{
    struct hunk_search *search = context;
    struct hunk_text hunk;
    search->failed = !changeset_describe(&search->changeset, place, &hunk, search->error);
    char *text = search->failed ? NULL : format_text("%s\n%s", hunk.file, hunk.text);
    hunk_text_free(&hunk);
    return text;
}

static bool *flags_for(const struct changeset *changeset, bool value)
{
    bool *flags = allocate(changeset->count, sizeof *flags);
    memset(flags, value, changeset->count);
    return flags;
}

/* Returns the flags for the changeset as it then is. */
static bool *narrow_changeset(struct hunk_search *search)
{
    struct narrowing narrowing = {
        .count = search->changeset.count, .ask = ask, .quote = quote, .context = search};
    narrowing.chosen = flags_for(&search->changeset, true);
    narrow_hunks(&narrowing);

    /* Git makes one hunk of edits on neighboring lines. */
    changeset_refine(&search->changeset, narrowing.chosen);
    free(narrowing.chosen);
    narrowing.count = search->changeset.count;
    narrowing.chosen = flags_for(&search->changeset, true);
    narrow_hunks(&narrowing);
    return narrowing.chosen;
}

/* A command may fail when it runs twice, as `mkdir build` does, or overlook a changed file. */
static bool builds_incrementally(struct hunk_search *search)
{
    bool *none = flags_for(&search->changeset, false);
    bool *all = flags_for(&search->changeset, true);
    bool works = try_choice(search, none, true) == RESPONSE_OTHER &&
                 try_choice(search, all, false) == RESPONSE_SAME;
    free(all);
    free(none);
    return works;
}

static bool keep_hunks(struct hunk_search *search, const bool *chosen, struct culprit *culprit)
{
    if (search->trial_count == MOST_TRIALS)
        texts_add(&culprit->outcome.notes, "fewer hunks may do: the search ends after %d builds",
                  MOST_TRIALS);
    for (size_t i = 0; i < search->changeset.count; i++) {
        if (chosen[i] &&
            !changeset_describe(&search->changeset, i, APPEND(culprit->hunks, culprit->hunk_count),
                                search->error))
            return false;
    }
    return true;
}

/* False if it failed, or if the builds that went on from each other proved not to be trusted. */
static bool search_changeset(struct hunk_search *search, struct culprit *culprit)
{
    const struct commit *commits = search->judge->commits.items;
    search->failed = !changeset_read(&search->changeset, &search->judge->builder,
                                     commits[search->accusation->neighbor].name,
                                     commits[search->accusation->after].name, search->error);
    size_t count = search->changeset.count;
    if (search->failed || (!search->afresh && count > 1 && !builds_incrementally(search)))
        return false;

    bool *chosen = narrow_changeset(search);
    bool found = !search->failed && (search->afresh || search->trial_count == 0 ||
                                     try_choice(search, chosen, true) == RESPONSE_SAME);
    search->failed = search->failed || (found && !keep_hunks(search, chosen, culprit));
    culprit->hunks_in_all = count > culprit->hunk_count ? count : culprit->hunk_count;
    free(chosen);
    return found && !search->failed;
}

static void forget_trials(struct hunk_search *search)
{
    for (size_t i = 0; i < search->trial_count; i++)
        free(search->trials[i].commit);
    free(search->trials);
    search->trials = NULL;
    search->trial_count = 0;
    changeset_free(&search->changeset);
}

bool find_hunks(struct judge *judge, const struct accusation *accusation,
                const struct suite_entry *entry, struct culprit *culprit, struct error *error)
{
    struct hunk_search search = {judge, accusation, entry, .error = error};
    search.wanted = first_difference(&search, &judge->tested[accusation->after].modules);
    if (!search_changeset(&search, culprit) && !search.failed) {
        judge->request->tell("the command does not rebuild what has changed, so each build starts "
                             "from a fresh checkout");
        forget_trials(&search);
        search.afresh = true;
        search_changeset(&search, culprit);
    }

    forget_trials(&search);
    free(search.wanted);
    return !search.failed;
}
