#include "suite.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>

#include "core/path.h"

#define TRACE_SUFFIX ".rtk"

void suite_init(struct suite *suite)
{
    *suite = (struct suite){.launch.timeout = DEFAULT_TIMEOUT};
    pthread_mutex_init(&suite->lock, NULL);
}

void suite_free(struct suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        free(suite->entries[i].path);
    for (size_t i = 0; i < suite->config_count; i++) {
        config_free(suite->configs[i]);
        free(suite->configs[i]);
    }
    free(suite->entries);
    free(suite->configs);
    modules_free(&suite->modules);
    rules_free(&suite->rules);
    texts_free(&suite->assignments);
    free(suite->assignment_uses);
    pthread_mutex_destroy(&suite->lock);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_trace_name(const char *name)
{
    size_t length = strlen(name);
    return length > strlen(TRACE_SUFFIX) &&
           strcasecmp(name + length - strlen(TRACE_SUFFIX), TRACE_SUFFIX) == 0;
}

/* A path that was given by itself is taken whatever it is, so that it gets a verdict. */
static bool visit(struct texts *paths, FTS *walk, FTSENT *entry, struct error *error)
{
    bool given = entry->fts_level == FTS_ROOTLEVEL;
    if (!given && entry->fts_name[0] == '.')
        return fts_set(walk, entry, FTS_SKIP) == 0;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return fail(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));

    bool is_folder =
        entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC;
    if (!is_folder && (given || is_trace_name(entry->fts_name)))
        texts_add(paths, "%s", entry->fts_path);
    return true;
}

bool find_traces(struct texts *paths, const char *path, struct error *error)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return fail(error, "%s: %s", path, strerror(errno));

    size_t before = paths->count;
    bool good = true;
    for (FTSENT *entry; good && (entry = fts_read(walk));)
        good = visit(paths, walk, entry, error);
    fts_close(walk);
    return good && (paths->count > before || fail(error, "there are no traces in %s", path));
}

static const struct config *config_for(struct suite *suite, const char *trace, struct error *error)
{
    static const struct config none = {0};
    char *path = config_find(trace);
    const struct config *found = path ? NULL : &none;
    for (size_t i = 0; !found && i < suite->config_count; i++) {
        if (strcmp(suite->configs[i]->path, path) == 0)
            found = suite->configs[i];
    }

    if (!found) {
        struct config *config = allocate(1, sizeof *config);
        *APPEND(suite->configs, suite->config_count) = config;
        found = config_load(config, path, error) ? config : NULL;
    }
    free(path);
    return found;
}

bool suite_add(struct suite *suite, const char *path, struct error *error)
{
    struct texts paths = {0};
    bool good = find_traces(&paths, path, error);
    for (size_t i = 0; good && i < paths.count; i++) {
        const struct config *config = config_for(suite, paths.items[i], error);
        good = config != NULL;
        if (good)
            *APPEND(suite->entries, suite->count) =
                (struct suite_entry){copy_text(paths.items[i]), config};
    }
    texts_free(&paths);
    return good;
}

static const struct rule *first_in_vain(const struct rules *rules, bool judge_rows)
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

/* A retick.json may have rules for traces beside it that were not part of this run. */
static void note_neighbors(const struct config *config)
{
    struct texts paths = {0};
    struct error ignored;
    char *path = copy_text(config->path);
    find_traces(&paths, dirname(path), &ignored);

    for (size_t i = 0; i < paths.count && first_in_vain(&config->rules, false); i++) {
        struct trace *trace = trace_open(paths.items[i], &ignored);
        if (trace)
            rules_note_schema(&config->rules, &trace->header.schema);
        for (size_t j = 0; trace && j < trace->header.setting_count; j++)
            rules_ignore_setting(&config->rules, trace->header.settings[j].name);
        trace_close(trace);
    }
    texts_free(&paths);
    free(path);
}

bool suite_check_patterns(const struct suite *suite, bool saw_every_frame, struct error *error)
{
    const struct rule *rule = first_in_vain(&suite->rules, saw_every_frame);
    if (rule && explain(suite, rule, error))
        return fail_in(error, "%s %s matches nothing", rule_option(rule), rule->pattern.text);

    for (size_t i = 0; i < suite->config_count; i++) {
        const struct config *config = suite->configs[i];
        if (first_in_vain(&config->rules, false))
            note_neighbors(config);
        rule = first_in_vain(&config->rules, false);
        if (rule && explain(suite, rule, error))
            return fail_in(error, "%s: %s matches nothing", config->path, rule->pattern.text);
    }
    return true;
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
