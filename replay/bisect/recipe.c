#include "recipe.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "os/program_file.h"
#include "session/build_id.h"

static bool check_paths(const struct texts *paths, const char *option, struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (program_command(paths->items[i]))
            continue;

        char *fenced = format_text("/%s/", paths->items[i]);
        bool escapes = fenced[1] == '/' || strstr(fenced, "/../");
        free(fenced);
        if (escapes)
            return fail(error,
                        "--%s is \"%.200s\", but must be a path from the top of the "
                        "repository, such as build/pong.so",
                        option, paths->items[i]);
    }
    return true;
}

static bool check_overlay(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "--overlay: %s: %s", path, strerror(errno));
    return S_ISDIR(status.st_mode) || fail(error, "--overlay: %s is not a folder", path);
}

bool recipe_check(const struct recipe *recipe, struct error *error)
{
    return check_paths(&recipe->games, "game", error) &&
           check_paths(&recipe->keep, "keep", error) &&
           (!recipe->overlay || check_overlay(recipe->overlay, error));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A folder is met before and after what it holds, so the names alone give the shape. */
static uint64_t digest_folder(uint64_t digest, const char *path)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_level == 1 && strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_level != FTS_ROOTLEVEL)
            digest = build_id_add_text(digest, entry->fts_name);

        if (entry->fts_info == FTS_F) {
            digest = build_id_add_text(digest, entry->fts_statp->st_mode & S_IXUSR ? "x" : "-");
            digest = build_id_add_file(digest, entry->fts_path);
        }
    }
    if (walk)
        fts_close(walk);
    return digest;
}

uint64_t recipe_digest(const struct recipe *recipe, const char *repository)
{
    uint64_t digest = build_id_add_text(build_id_add_text(0, repository), recipe->command);
    for (size_t i = 0; i < recipe->games.count; i++)
        digest = build_id_add_text(digest, recipe->games.items[i]);
    for (size_t i = 0; i < recipe->keep.count; i++)
        digest = build_id_add_text(digest, recipe->keep.items[i]);
    return recipe->overlay ? digest_folder(digest, recipe->overlay) : digest;
}
