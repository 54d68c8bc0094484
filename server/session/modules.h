/* Which module runs which game: one that the user named, or else the installed one. A trace names
 * only a game, never code. */
#ifndef SESSION_MODULES_H
#define SESSION_MODULES_H

#include "process.h"

/* Zeroed has only the installed games. */
struct modules {
    struct module {
        char *game;
        char *path;
        atomic_bool used;
    } * items;
    size_t count;
};

/* Takes a path or an installed game's name, and loads it to learn which game it is. The launch's
 * own module is not used. */
bool modules_add(struct modules *modules, const char *module, struct launch launch,
                 struct error *error);

/* Whether one was named for that game. */
bool modules_have(const struct modules *modules, const char *game);

/* A path for the caller to free, or NULL. Any thread may call it. */
char *modules_find(const struct modules *modules, const char *game, struct error *error);

/* Fails if a module was named but never asked for, as then some other build was tested. */
bool modules_all_used(const struct modules *modules, struct error *error);

void modules_free(struct modules *modules);

#endif
