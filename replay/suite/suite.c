#include "suite.h"

#include <errno.h>
#include <fts.h>

#define TRACE_SUFFIX ".rtk"

void suite_init(struct suite *suite)
{
    *suite = (struct suite){.shard = {1, 1}, .launch.timeout = DEFAULT_TIMEOUT};
    pthread_mutex_init(&suite->lock, NULL);
}

static void entries_free(struct suite_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(entries[i].path);
        free(entries[i].game);
    }
    free(entries);
}

void suite_free(struct suite *suite)
{
    entries_free(suite->entries, suite->count);
    entries_free(suite->aside, suite->aside_count);
    for (size_t i = 0; i < suite->config_count; i++) {
        config_free(suite->configs[i]);
        free(suite->configs[i]);
    }
    free(suite->configs);
    modules_free(&suite->modules);
    rules_free(&suite->rules);
    query_rules_free(&suite->query_rules);
    texts_free(&suite->assignments);
    free(suite->assignment_uses);
    texts_free(&suite->notes);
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
        if (good) {
            struct suite_entry *entry = APPEND(suite->entries, suite->count);
            entry->path = copy_text(paths.items[i]);
            entry->config = config;
            entry->place = suite->count - 1;
        }
    }
    texts_free(&paths);
    return good;
}

void suite_keep(struct suite *suite, const bool *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->count; i++) {
        if (kept[i])
            suite->entries[count++] = suite->entries[i];
        else
            *APPEND(suite->aside, suite->aside_count) = suite->entries[i];
    }
    suite->count = count;
}
