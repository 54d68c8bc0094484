/* Finds what is wrong with a request while that is cheap: a build can take an hour. */
#include "judge.h"

#include <errno.h>
#include <unistd.h>

#include "core/path.h"
#include "replay/suite/job.h"
#include "replay/suite/schedule.h"
#include "session/build_id.h"

static bool has_setting(const struct trace *trace, const char *assignment)
{
    size_t length = strcspn(assignment, "=");
    for (size_t i = 0; i < trace->header.setting_count; i++) {
        const char *name = trace->header.settings[i].name;
        if (strncmp(name, assignment, length) == 0 && !name[length])
            return true;
    }
    return false;
}

/* Opening it also marks the patterns that match in it. */
static bool check_trace(struct judge *judge, const struct suite_entry *entry, bool *is_setting,
                        bool *has_rules, struct error *error)
{
    struct job job;
    struct outcome outcome = {0};
    judge->trace_digests[entry->place] = build_id_add_file(0, entry->path);
    bool good = job_open(&job, judge->suite, entry, &outcome) ||
                fail_as(error, outcome.verdict, "%s", outcome.message);
    if (good && !job.trace->whole) {
        *error = job.trace->flaw;
        good = false;
    }

    for (size_t i = 0; good && i < judge->suite->assignments.count; i++)
        is_setting[i] |= has_setting(job.trace, judge->suite->assignments.items[i]);
    *has_rules = job.query_rules.count > 0;
    job_close(&job);
    outcome_free(&outcome);
    return good || fail_in(error, "%s", entry->path);
}

/* Only a build can tell whether it has something that the recordings lack. */
static void warn_of(const struct judge *judge, const char *option, const char *value)
{
    char *line =
        format_text("%s %s matches nothing in the traces, so it must in a build", option, value);
    judge->request->tell(line);
    free(line);
}

/* A pattern may then use a name that only the builds have. */
static bool has_renames(const struct suite *suite)
{
    for (size_t i = 0; i < suite->config_count; i++) {
        const struct rules *rules = &suite->configs[i]->rules;
        for (size_t j = 0; j < rules->count; j++) {
            if (rules->items[j]->kind == RULE_RENAME)
                return true;
        }
    }
    return false;
}

static bool check_rule(const struct judge *judge, const struct rule *rule, struct error *error)
{
    if (rule->matched_name)
        return true;

    const struct suite *suite = judge->suite;
    bool compares_builds = judge->request->all || compares_with_good(judge->request);
    if (compares_builds || rule->kind == RULE_IGNORE || has_renames(suite)) {
        warn_of(judge, rule_option(rule), rule->pattern.text);
        return true;
    }

    struct trace *trace = trace_open(suite->entries[0].path, error);
    if (trace)
        pattern_explain(&rule->pattern, &trace->header.schema, error);
    trace_close(trace);
    return fail_in(error, "%s %s matches nothing", rule_option(rule), rule->pattern.text);
}

static bool check_assignment(const struct judge *judge, const char *assignment, bool is_setting,
                             struct error *error)
{
    if (!strchr(assignment, '='))
        return fail(error, "--set is \"%.200s\", but must be NAME=VALUE", assignment);
    if (!is_setting)
        warn_of(judge, "--set", assignment);
    return true;
}

/* A bare name is looked for on the PATH, and a runner may have files of its own. */
static bool check_worker(const struct launch *launch, struct error *error)
{
    return !launch->worker || launch->runner || !strchr(launch->worker, '/') ||
           access(launch->worker, X_OK) == 0 ||
           fail(error, "cannot run %s: %s", launch->worker, strerror(errno));
}

static bool keep_those_with_rules(struct judge *judge, const bool *has_rules, struct error *error)
{
    suite_keep(judge->suite, has_rules);
    if (judge->suite->count == 0)
        return fail(error,
                    "there is no rule to judge by: give one with --never, or in retick.json");
    if (judge->suite->aside_count > 0)
        judge->request->tell("traces for which there is no rule are left out");
    return true;
}

bool check_request(struct judge *judge, struct error *error)
{
    struct suite *suite = judge->suite;
    bool *is_setting = allocate(suite->assignments.count, sizeof *is_setting);
    bool *has_rules = allocate(suite->count, sizeof *has_rules);
    judge->trace_digests = allocate(suite->count, sizeof *judge->trace_digests);

    bool good = recipe_check(&judge->request->recipe, error) && check_worker(&suite->launch, error);
    for (size_t i = 0; good && i < suite->count; i++)
        good = check_trace(judge, &suite->entries[i], is_setting, &has_rules[i], error);
    for (size_t i = 0; good && i < suite->rules.count; i++)
        good = check_rule(judge, suite->rules.items[i], error);
    for (size_t i = 0; good && i < suite->assignments.count; i++)
        good = check_assignment(judge, suite->assignments.items[i], is_setting[i], error);

    suite_survey(suite);
    good = good && (!judge->request->rules || keep_those_with_rules(judge, has_rules, error));
    free(has_rules);
    free(is_setting);
    return good;
}

bool check_traces_unchanged(const struct judge *judge, struct error *error)
{
    for (size_t i = 0; i < judge->suite->count; i++) {
        const struct suite_entry *entry = &judge->suite->entries[i];
        if (build_id_add_file(0, entry->path) != judge->trace_digests[entry->place])
            return fail(error,
                        "%s changed during the bisection, so no commit is blamed; run it again, "
                        "on a copy of the traces if you work in this checkout meanwhile",
                        entry->path);
    }
    return true;
}
