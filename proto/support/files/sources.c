#include "sources.h"

#include <pthread.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>

#include "core/memory.h"

struct source {
    char *path;
    struct stat status;
};

static struct {
    bool enabled;
    pthread_mutex_t mutex;
    void *tree; /* of struct source, by path */
} sources = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static int by_path(const void *left, const void *right)
{
    const struct source *a = left, *b = right;
    return strcmp(a->path, b->path);
}

/* With the mutex held. */
static struct source *find(const char *path)
{
    struct source **found = tfind(&(struct source){.path = (char *)path}, &sources.tree, by_path);
    return found ? *found : NULL;
}

static void free_source(struct source *source)
{
    free(source->path);
    free(source);
}

void sources_enable(void)
{
    sources.enabled = true;
}

void source_remember(const char *path)
{
    if (!sources.enabled)
        return;

    struct source *source = allocate(1, sizeof *source);
    source->path = realpath(path, NULL);
    bool exists = source->path && stat(source->path, &source->status) == 0;

    pthread_mutex_lock(&sources.mutex);
    bool added = exists && !find(source->path) && tsearch(source, &sources.tree, by_path);
    pthread_mutex_unlock(&sources.mutex);
    if (!added)
        free_source(source);
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

enum source_state source_check(const char *path)
{
    struct stat now;
    bool exists = stat(path, &now) == 0;
    enum source_state state = SOURCE_NOT_READ;

    pthread_mutex_lock(&sources.mutex);
    const struct source *source = find(path);
    if (source)
        state =
            exists && is_same_version(&source->status, &now) ? SOURCE_UNCHANGED : SOURCE_CHANGED;
    pthread_mutex_unlock(&sources.mutex);
    return state;
}

void source_forget(const char *path)
{
    pthread_mutex_lock(&sources.mutex);
    struct source *source = find(path);
    if (source) {
        tdelete(source, &sources.tree, by_path);
        free_source(source);
    }
    pthread_mutex_unlock(&sources.mutex);
}
