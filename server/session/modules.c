#include "modules.h"

#include "installation.h"
#include "session.h"

static struct module *find(const struct modules *modules, const char *game)
{
    for (size_t i = 0; i < modules->count; i++) {
        if (strcmp(modules->items[i].game, game) == 0)
            return &modules->items[i];
    }
    return NULL;
}

bool modules_add(struct modules *modules, const char *module, struct launch launch,
                 struct error *error)
{
    char *path = find_module(module, error);
    launch.module = path;

    /* A debugger would have to be got through twice. Only a foreign worker needs its runner. */
    if (!launch.worker)
        launch.runner = NULL;

    struct session *session = path ? session_open(&launch, error) : NULL;
    const char *game = session ? session->description.name : NULL;
    bool added = game && (!find(modules, game) || fail(error, "%s and %s are both the game %s",
                                                       find(modules, game)->path, path, game));
    if (added) {
        struct module *item = APPEND(modules->items, modules->count);
        item->game = copy_text(game);
        item->path = copy_text(path);
    }
    session_close(session);
    free(path);
    return added;
}

bool modules_have(const struct modules *modules, const char *game)
{
    return find(modules, game) != NULL;
}

char *modules_find(const struct modules *modules, const char *game, struct error *error)
{
    struct module *module = find(modules, game);
    if (module) {
        module->used = true;
        return copy_text(module->path);
    }

    char *path = installed_module(game, error);
    if (!path) {
        error_set(error, VERDICT_ERROR,
                  "the game %.100s is not installed; give its module with --game", game);
        error->no_module = true;
    }
    return path;
}

bool modules_all_used(const struct modules *modules, struct error *error)
{
    for (size_t i = 0; i < modules->count; i++) {
        if (!modules->items[i].used)
            return fail(error, "%s is the game %s, and none of these traces is of that game",
                        modules->items[i].path, modules->items[i].game);
    }
    return true;
}

void modules_free(struct modules *modules)
{
    for (size_t i = 0; i < modules->count; i++) {
        free(modules->items[i].game);
        free(modules->items[i].path);
    }
    free(modules->items);
    *modules = (struct modules){0};
}
