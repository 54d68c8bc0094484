#include "installation.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/nearest.h"
#include "os/processes.h"
#include "os/program_file.h"

#define MODULE_SUFFIX ".so"

char *installed_file(const char *name)
{
    char *program = own_program_path();
    const char *slash = program ? strrchr(program, '/') : NULL;
    char *folder = slash ? copy_span(program, (size_t)(slash - program)) : copy_text(".");
    char *worker = format_text("%s/retick-worker", folder);

    char *path = access(worker, F_OK) == 0 ? format_text("%s/%s", folder, name)
                                           : format_text("%s/%s/%s", folder, HOME_FROM_BIN, name);
    free(worker);
    free(folder);
    free(program);
    return path;
}

char *installed_worker(void)
{
    return installed_file("retick-worker");
}

char *probe_for(const char *worker)
{
    if (!worker)
        return installed_file("retick-probe");

    const char *slash = strrchr(worker, '/');
    return format_text("%.*sretick-probe", slash ? (int)(slash - worker) + 1 : 0, worker);
}

static bool has_module_suffix(const char *name)
{
    size_t length = strlen(name);
    return length > strlen(MODULE_SUFFIX) &&
           strcmp(name + length - strlen(MODULE_SUFFIX), MODULE_SUFFIX) == 0;
}

static int is_module(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && has_module_suffix(entry->d_name);
}

void installed_games(struct texts *names)
{
    char *folder = installed_file("games");
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_module, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        texts_add(names, "%.*s", (int)(strlen(name) - strlen(MODULE_SUFFIX)), name);
        free(entries[i]);
    }
    free(entries);
    free(folder);
}

char *installed_module(const char *name, struct error *error)
{
    struct texts names = {0};
    struct nearest nearest = {.typed = name};
    char *path = NULL;

    installed_games(&names);
    for (size_t i = 0; i < names.count && !path; i++) {
        nearest_offer(&nearest, names.items[i]);
        if (strcmp(names.items[i], name) == 0) {
            char *file = format_text("games/%s" MODULE_SUFFIX, name);
            path = installed_file(file);
            free(file);
        }
    }

    if (!path) {
        error_set(error, VERDICT_ERROR, "no game called %.100s is installed", name);
        nearest_append(&nearest, error);
        error->no_module = true;
    }
    texts_free(&names);
    return path;
}

char *find_module(const char *game, struct error *error)
{
    if (program_command(game))
        return copy_text(game);

    /* No installed game has a dot in its name, as game.so and game.py have. */
    if (!strpbrk(game, "/."))
        return installed_module(game, error);

    if (access(game, R_OK) != 0) {
        error_set(error, VERDICT_ERROR, "%s: %s", game, strerror(errno));
        error->no_module = true;
        return NULL;
    }

    /* Without a slash, dlopen would search the system's folders. */
    return strchr(game, '/') ? copy_text(game) : format_text("./%s", game);
}
