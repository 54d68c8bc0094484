#include "folders.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

char *absolute_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;

    char *for_folder = copy_text(path);
    char *for_name = copy_text(path);
    const char *folder = dirname(for_folder);
    char *parent = strcmp(folder, path) == 0 ? copy_text("") : absolute_path(folder);
    resolved = format_text("%s/%s", strcmp(parent, "/") == 0 ? "" : parent, basename(for_name));
    free(parent);
    free(for_name);
    free(for_folder);
    return resolved;
}

const char *path_within(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(folder, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *cache_path(const char *name, struct error *error)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char *folder = NULL;
    if (cache && *cache == '/')
        folder = format_text("%s/retick", cache);
    else if (home && *home == '/')
        folder = format_text("%s/.cache/retick", home);
    else
        error_set(error, VERDICT_ERROR, "there is no cache folder: set XDG_CACHE_HOME or HOME");

    char *path = folder && make_folder(folder, error) ? format_text("%s/%s", folder, name) : NULL;
    free(folder);
    return path;
}

bool remove_folder(const char *path, struct error *error)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail(error, "cannot remove %s: %s", path, strerror(errno));

    bool good = true;
    for (FTSENT *entry; good && (entry = fts_read(walk));) {
        /* Some build tools leave read-only folders. */
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, S_IRWXU);
        else if (remove(entry->fts_path) != 0 && errno != ENOENT)
            good = fail(error, "cannot remove %s: %s", entry->fts_path, strerror(errno));
    }
    fts_close(walk);
    return good;
}
