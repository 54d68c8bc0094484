#include "unused_options.h"

#include <libgen.h>

#include "core/path.h"
#include "job.h"
#include "schedule.h"

static const struct rule *first_unmatched(const struct rules *rules, bool judge_rows)
{
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        if (rule->kind != RULE_RENAME && !(judge_rows ? rule->matched_row : rule->matched_name))
            return rule;
    }
    return NULL;
}

/* False if no trace opens, and so there was nothing for a pattern to match. */
static bool explain(const struct suite *suite, const struct rule *rule, struct error *error)
{
    for (size_t i = 0; i < suite->count; i++) {
        struct trace *trace = trace_open(suite->entries[i].path, error);
        if (trace) {
            pattern_explain(&rule->pattern, &trace->header.schema, error);
            trace_close(trace);
            return true;
        }
    }
    return false;
}

static const struct query_rule *first_unapplied(const struct query_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (!rules->items[i]->applied && rules->items[i]->game)
            return rules->items[i];
    }
    return NULL;
}

static bool config_is_used(const struct config *config)
{
    return !first_unmatched(&config->rules, false) && !first_unapplied(&config->query_rules);
}

static bool check_games_of(const struct query_rules *rules, struct error *error)
{
    const struct query_rule *rule = first_unapplied(rules);
    return !rule || fail(error, "the rule \"%.200s\" is for the game %.100s, and no trace is",
                         rule->name, rule->game);
}

/* A retick.json may have rules for traces beside it that were not part of this run. */
static void note_neighbors(const struct config *config)
{
    struct texts paths = {0};
    struct error ignored;
    char *path = copy_text(config->path);
    find_traces(&paths, dirname(path), &ignored);

    for (size_t i = 0; i < paths.count && !config_is_used(config); i++) {
        struct trace *trace = trace_open(paths.items[i], &ignored);
        struct query_rules chosen = {0};
        if (trace) {
            rules_note_schema(&config->rules, &trace->header.schema);
            query_rules_choose(&chosen, &config->query_rules, trace->header.game);
        }
        query_rules_free(&chosen);
        for (size_t j = 0; trace && j < trace->header.setting_count; j++)
            rules_ignore_setting(&config->rules, trace->header.settings[j].name);
        trace_close(trace);
    }
    texts_free(&paths);
    free(path);
}

bool suite_check_patterns(const struct suite *suite, bool saw_every_frame, struct error *error)
{
    const struct rule *rule = first_unmatched(&suite->rules, saw_every_frame);
    if (rule && explain(suite, rule, error))
        return fail_in(error, "%s %s matches nothing", rule_option(rule), rule->pattern.text);

    for (size_t i = 0; i < suite->config_count; i++) {
        const struct config *config = suite->configs[i];
        if (!config_is_used(config))
            note_neighbors(config);
        rule = first_unmatched(&config->rules, false);
        if (rule && explain(suite, rule, error))
            return fail_in(error, "%s: %s matches nothing", config->path, rule->pattern.text);
        if (!check_games_of(&config->query_rules, error))
            return fail_in(error, "%s", config->path);
    }
    return check_games_of(&suite->query_rules, error);
}

bool suite_check_assignments(const struct suite *suite, struct error *error)
{
    for (size_t i = 0; suite->assignment_uses && i < suite->assignments.count; i++) {
        if (!suite->assignment_uses[i].taken) {
            *error = suite->assignment_uses[i].refusal;
            return false;
        }
    }
    return true;
}

bool suite_check_modules(struct suite *suite, const struct modules *modules, struct error *error)
{
    if (modules_all_used(modules, error))
        return true;

    suite_survey(suite);
    for (size_t i = 0; i < suite->count; i++) {
        if (suite->entries[i].game && !modules_have(modules, suite->entries[i].game))
            return false;
    }

    /* Another shard may well need it. */
    bool is_noted = suite->aside_count > 0;
    for (size_t i = 0; i < suite->notes.count; i++)
        is_noted |= strcmp(suite->notes.items[i], error->message) == 0;
    if (!is_noted)
        texts_add(&suite->notes, "%s", error->message);
    return true;
}

static bool is_first_of_its_game(const struct suite *suite, size_t place)
{
    for (size_t i = 0; i < place; i++) {
        if (suite->aside[i].game && strcmp(suite->aside[i].game, suite->aside[place].game) == 0)
            return false;
    }
    return true;
}

/* Only a game that has been started tells of its settings, and of its present schema. */
static void note_game(struct job *job, const struct modules *modules)
{
    struct playback playback;
    struct error ignored;
    if (job_play(job, job->trace, modules, &playback, &ignored))
        rules_note_schema(&job->rules, &playback.session->header.schema);
    playback_close(&playback);
}

static void note_aside(struct suite *suite, const struct modules *baseline)
{
    for (size_t i = 0; i < suite->aside_count; i++) {
        struct job job;
        struct outcome ignored = {0};
        if (job_open(&job, suite, &suite->aside[i], &ignored) && suite->aside[i].game &&
            is_first_of_its_game(suite, i)) {
            note_game(&job, &suite->modules);
            if (baseline && modules_have(baseline, suite->aside[i].game))
                note_game(&job, baseline);
        }
        job.reported = 1; /* it is no part of the progress */
        job_close(&job);
        outcome_free(&ignored);
    }
}

static bool all_is_used(struct suite *suite, const struct modules *baseline, bool saw_every_frame,
                        struct error *error)
{
    return suite_check_assignments(suite, error) &&
           suite_check_patterns(suite, saw_every_frame, error) &&
           suite_check_modules(suite, &suite->modules, error) &&
           (!baseline || suite_check_modules(suite, baseline, error));
}

bool suite_check_usage(struct suite *suite, const struct modules *baseline, bool saw_every_frame,
                       struct error *error)
{
    if (suite->aside_count == 0)
        return all_is_used(suite, baseline, saw_every_frame, error);
    if (all_is_used(suite, baseline, false, error))
        return true;

    note_aside(suite, baseline);
    return all_is_used(suite, baseline, false, error);
}

static void note_idle_tolerances(const struct rules *rules, struct texts *notes)
{
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        if (rule->kind == RULE_TOLERANCE && rule->matched_name && !rule->matched_measure)
            texts_add(notes,
                      "the tolerance for %s has no effect: keys, labels, bools and texts have none",
                      rule->pattern.text);
    }
}

void results_note_unused(struct results *results, struct suite *suite,
                         const struct modules *baseline)
{
    /* A trace that could not be run may be just the one that something was meant for. */
    for (size_t i = 0; i < results->count; i++) {
        if (!results->outcomes[i].game)
            return;
    }

    struct error error;
    bool saw_every_frame = results_verdict(results) == VERDICT_MATCH;
    if (!suite_check_usage(suite, baseline, saw_every_frame, &error))
        results_fail(results, &error);

    note_idle_tolerances(&suite->rules, &results->notes);
    for (size_t i = 0; i < suite->notes.count; i++)
        texts_add(&results->notes, "%s", suite->notes.items[i]);
}
