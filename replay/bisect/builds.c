#include "builds.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/folders.h"
#include "files/staged_file.h"
#include "os/subprocess.h"
#include "replay/git.h"
#include "trace/digest.h"

/* From here on, a shell's status means that a command was not found or was killed. That says
 * nothing about the commit, so it is not remembered. */
#define FIRST_ACCIDENTAL_STATUS 126

static bool check_paths(const struct texts *paths, const char *option, struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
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

static uint64_t digest_text(uint64_t digest, const char *text)
{
    return digest_bytes(digest, text, strlen(text) + 1);
}

static uint64_t digest_recipe(const char *repository, const struct recipe *recipe)
{
    uint64_t digest = digest_text(digest_text(0, repository), recipe->command);
    for (size_t i = 0; i < recipe->games.count; i++)
        digest = digest_text(digest, recipe->games.items[i]);
    for (size_t i = 0; i < recipe->keep.count; i++)
        digest = digest_text(digest, recipe->keep.items[i]);
    return digest;
}

bool builder_open(struct builder *builder, const struct recipe *recipe,
                  const volatile sig_atomic_t *stop, struct error *error)
{
    *builder = (struct builder){.recipe = recipe, .stop = stop};
    if (!check_paths(&recipe->games, "game", error) || !check_paths(&recipe->keep, "keep", error))
        return false;

    char *answer = GIT(error, "rev-parse", "--git-common-dir");
    if (!answer)
        return fail_in(error, "bisect must be run in the game's git repository");

    char *repository = absolute_path(answer);
    char *name = format_text("builds/%016" PRIx64, digest_recipe(repository, recipe));
    builder->folder = cache_path(name, error);
    free(name);
    free(repository);
    free(answer);
    return builder->folder != NULL;
}

void builder_close(struct builder *builder)
{
    free(builder->folder);
    builder->folder = NULL;
}

/* The folder of one commit. */
struct site {
    struct builder *builder;
    const char *commit;
    struct build *build;
    char *kept; /* where what is kept waits while the worktree is removed */
    char *built;
    char *failed;
};

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* A link that is named is followed, as what it leads to may not be kept. Those within a folder stay
 * links: they may lead in a circle, or nowhere. */
static bool keep_file(const struct site *site, const char *path, struct error *error)
{
    const char *words[] = {"cp",       "-RH", "--remove-destination", "--parents", "--", path,
                           site->kept, NULL};
    return subprocess_run(&(struct subprocess){words, .folder = site->build->tree}, NULL, error);
}

static char *pattern_in(const char *folder, const char *pattern)
{
    struct buffer text = {0};
    for (; *folder; folder++)
        buffer_print(&text, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    buffer_print(&text, "/%s", pattern);
    return buffer_text(&text);
}

static bool keep_matches(const struct site *site, const char *path, struct error *error)
{
    const char *tree = site->build->tree;
    char *literal = format_text("%s/%s", tree, path);
    char *pattern = pattern_in(tree, path);
    glob_t matches = {0};

    bool good = true;
    if (exists(literal))
        good = keep_file(site, path, error);
    else
        glob(pattern, 0, NULL, &matches);
    for (size_t i = 0; good && i < matches.gl_pathc; i++)
        good = keep_file(site, matches.gl_pathv[i] + strlen(tree) + 1, error);

    globfree(&matches);
    free(pattern);
    free(literal);
    return good;
}

static bool keep_all(const struct site *site, const struct texts *paths, struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (!keep_matches(site, paths->items[i], error))
            return false;
    }
    return true;
}

/* The folder goes first, because git refuses to remove one with submodules. Git then forgets this
 * worktree alone, where `prune` would forget the user's too. */
static bool remove_worktree(const char *tree, struct error *error)
{
    struct error not_registered;
    bool removed = remove_folder(tree, error);
    free(GIT(&not_registered, "worktree", "remove", "--force", "--force", tree));
    return removed;
}

static bool run_command(const struct site *site, int *status, struct error *error)
{
    const struct recipe *recipe = site->builder->recipe;
    const char *words[] = {"/bin/sh", "-c", recipe->command, NULL};
    struct subprocess shell = {words, site->build->tree, site->build->log, NULL,
                               site->builder->stop};
    site->builder->builds++;
    site->build->made = subprocess_run(&shell, status, error);

    if (*site->builder->stop)
        return false;
    return !site->build->made ||
           (keep_all(site, &recipe->keep, error) && keep_all(site, &recipe->games, error));
}

/* An earlier attempt may have been killed at any point. */
static bool clear_site(const struct site *site, struct error *error)
{
    unlink(site->built);
    unlink(site->failed);
    return (!exists(site->build->tree) || remove_worktree(site->build->tree, error)) &&
           remove_folder(site->kept, error) && make_folder(site->kept, error);
}

static bool build_anew(const struct site *site, struct error *error)
{
    const char *tree = site->build->tree;
    if (!clear_site(site, error))
        return false;

    int status = -1;
    char *added = GIT(error, "worktree", "add", "--quiet", "--force", "--force", "--detach", tree,
                      site->commit);
    bool good = added && run_command(site, &status, error);
    free(added);

    struct error later;
    if (!remove_worktree(tree, good ? error : &later) || !good)
        return false;
    if (rename(site->kept, tree) != 0)
        return fail(error, "cannot keep the build in %s: %s", tree, strerror(errno));
    if (status < 0 || status >= FIRST_ACCIDENTAL_STATUS)
        return true;
    return replace_file(site->build->made ? site->built : site->failed, "", 0, error);
}

/* Another bisection may be at the same commit. Returns a descriptor to close, or -1. */
static int lock_folder(const char *folder, struct error *error)
{
    if (!make_folder(folder, error))
        return -1;

    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        error_set(error, VERDICT_ERROR, "%s: %s", folder, strerror(errno));
    else
        flock(lock, LOCK_EX);
    return lock;
}

bool builder_get(struct builder *builder, const char *commit, enum reuse reuse, struct build *build,
                 struct error *error)
{
    char *folder = format_text("%s/%s", builder->folder, commit);
    *build = (struct build){format_text("%s/tree", folder), format_text("%s/build.log", folder),
                            false, false};
    struct site site = {builder,
                        commit,
                        build,
                        format_text("%s/kept", folder),
                        format_text("%s/built", folder),
                        format_text("%s/failed", folder)};

    int lock = lock_folder(folder, error);
    build->made = reuse != REUSE_NOTHING && exists(site.built) && exists(build->tree);
    build->reused = build->made || (reuse == REUSE_ALL && exists(site.failed));
    bool good = lock >= 0 && !*builder->stop && (build->reused || build_anew(&site, error));

    if (lock >= 0)
        close(lock);
    free(site.kept);
    free(site.built);
    free(site.failed);
    free(folder);
    return good;
}

void build_free(struct build *build)
{
    free(build->tree);
    free(build->log);
    *build = (struct build){0};
}
