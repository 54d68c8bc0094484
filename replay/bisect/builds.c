#include "builds.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "files/folders.h"
#include "files/staged_file.h"
#include "os/program_file.h"
#include "os/subprocess.h"
#include "replay/git.h"

/* From here on, a shell's status means that a command was not found or was killed. That says
 * nothing about the commit, so it is not remembered. */
#define FIRST_ACCIDENTAL_STATUS 126

#define LOCK_POLL_MICROSECONDS 50000

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static char *find_folder(const struct recipe *recipe, struct error *error)
{
    char *answer = GIT(error, "rev-parse", "--git-common-dir");
    if (!answer) {
        error_locate(error, "bisect must be run in the game's git repository");
        return NULL;
    }

    char *repository = absolute_path(answer);
    char *name = format_text("builds/%016" PRIx64, recipe_digest(recipe, repository));
    char *folder = cache_path(name, error);
    free(name);
    free(repository);
    free(answer);
    return folder;
}

/* Another bisection would rebuild the modules that this one is running. */
static bool lock_folder(struct builder *builder, void (*tell)(const char *), struct error *error)
{
    builder->lock = open(builder->folder, O_RDONLY | O_CLOEXEC);
    if (builder->lock < 0)
        return fail(error, "%s: %s", builder->folder, strerror(errno));

    for (bool told = false; flock(builder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
        if (*builder->stop)
            return fail(error, "interrupted");
        if (!told)
            tell("waiting for another bisection that uses the same builds");
        told = true;
        usleep(LOCK_POLL_MICROSECONDS);
    }
    return true;
}

/* Every commit gets the same overlay, even if the user's is edited meanwhile. */
static bool hold_overlay(struct builder *builder, struct error *error)
{
    builder->overlay = builder_scratch(builder, "overlay");
    char *from = format_text("%s/.", builder->recipe->overlay);
    char *repository = format_text("%s/.git", builder->overlay);
    const char *words[] = {"cp", "-RL", "--", from, builder->overlay, NULL};
    bool good = subprocess_run(&(struct subprocess){.words = words}, NULL, error) &&
                remove_folder(repository, error);
    free(repository);
    free(from);
    return good;
}

bool builder_open(struct builder *builder, const struct recipe *recipe,
                  const volatile sig_atomic_t *stop, void (*tell)(const char *line),
                  struct error *error)
{
    *builder = (struct builder){.recipe = recipe, .stop = stop, .lock = -1};
    builder->folder = find_folder(recipe, error);
    if (!builder->folder || !make_folder(builder->folder, error) ||
        !lock_folder(builder, tell, error))
        return false;

    builder->scratch = format_text("%s/scratch", builder->folder);
    return remove_folder(builder->scratch, error) && make_folder(builder->scratch, error) &&
           (!recipe->overlay || hold_overlay(builder, error));
}

char *builder_scratch(const struct builder *builder, const char *name)
{
    return format_text("%s/%s", builder->scratch, name);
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

static bool add_worktree(const char *tree, const char *commit, struct error *error)
{
    return git_done(
        GIT(error, "worktree", "add", "--quiet", "--force", "--force", "--detach", tree, commit));
}

/* Its files keep their times, so that a build that goes on from an earlier one passes over them. */
static bool lay_overlay(const struct builder *builder, const char *tree, struct error *error)
{
    const char *words[] = {
        "cp", "-RT", "--preserve=timestamps", "--remove-destination", "--", builder->overlay,
        tree, NULL};
    return !builder->overlay || subprocess_run(&(struct subprocess){.words = words}, NULL, error);
}

static bool run_command(struct builder *builder, struct build *build, int *status,
                        struct error *error)
{
    if (!lay_overlay(builder, build->tree, error))
        return false;

    struct subprocess shell = {
        .words = (const char *[]){"/bin/sh", "-c", builder->recipe->command, NULL},
        .folder = build->tree,
        .log = build->log,
        .stop = builder->stop,

        /* These would turn a git command in the build on the user's own checkout. */
        .environment = (const char *[]){"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", NULL},
    };
    builder->builds++;
    build->made = subprocess_run(&shell, status, error);
    return !*builder->stop;
}

/* A script or a command may read any file of its checkout, and at any time. */
static bool needs_checkout(const struct site *site)
{
    const struct texts *games = &site->builder->recipe->games;
    bool needs = false;
    for (size_t i = 0; i < games->count; i++) {
        char *path = format_text("%s/%s", site->build->tree, games->items[i]);
        needs |= program_command(games->items[i]) || is_script(path);
        free(path);
    }
    return needs;
}

static bool keep_checkout(const struct site *site, struct error *error)
{
    char *repository = format_text("%s/.git", site->kept);
    bool good = keep_file(site, ".", error) && remove_folder(repository, error);
    free(repository);
    return good;
}

static bool keep_products(const struct site *site, struct error *error)
{
    const struct recipe *recipe = site->builder->recipe;
    if (!site->build->made)
        return true;
    if (recipe->keep.count == 0 && needs_checkout(site))
        return keep_checkout(site, error);
    return keep_all(site, &recipe->keep, error) && keep_all(site, &recipe->games, error);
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
    bool good = add_worktree(tree, site->commit, error) &&
                run_command(site->builder, site->build, &status, error) &&
                keep_products(site, error);

    struct error later;
    if (!remove_worktree(tree, good ? error : &later) || !good)
        return false;
    if (rename(site->kept, tree) != 0)
        return fail(error, "cannot keep the build in %s: %s", tree, strerror(errno));
    if (status < 0 || status >= FIRST_ACCIDENTAL_STATUS)
        return true;
    return replace_file(site->build->made ? site->built : site->failed, "", 0, error);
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

    build->made = reuse != REUSE_NOTHING && exists(site.built) && exists(build->tree);
    build->reused = build->made || (reuse == REUSE_ALL && exists(site.failed));
    bool good = !*builder->stop && (build->reused || build_anew(&site, error));

    free(site.kept);
    free(site.built);
    free(site.failed);
    free(folder);
    return good;
}

static bool is_overlaid(const struct builder *builder, const char *name)
{
    char *path = builder->overlay ? format_text("%s/%s", builder->overlay, name) : NULL;
    bool found = path && exists(path);
    free(path);
    return found;
}

void builder_restore_source(const struct builder *builder, const char *commit, const char *path)
{
    char *folder = format_text("%s/%s/tree", builder->folder, commit);
    char *tree = absolute_path(folder);
    char *target = absolute_path(path);
    const char *name = path_within(tree, target);
    if (name && !exists(target) && !is_overlaid(builder, name)) {
        struct error ignored;
        size_t size;
        char *object = format_text("%s:%s", commit, name);
        char *content =
            GIT_WITH((struct git_call){.size = &size}, &ignored, "cat-file", "blob", object);

        /* A source that is newer than its module is taken for an edited one, and is not quoted. */
        if (content && replace_file(target, content, size, &ignored))
            utimes(target, (struct timeval[2]){{0}});
        free(content);
        free(object);
    }
    free(target);
    free(tree);
    free(folder);
}

void builder_forget(struct builder *builder)
{
    const char *const marks[] = {"*/built", "*/failed"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        char *pattern = pattern_in(builder->folder, marks[i]);
        glob_t matches = {0};
        glob(pattern, 0, NULL, &matches);
        for (size_t j = 0; j < matches.gl_pathc; j++)
            unlink(matches.gl_pathv[j]);
        globfree(&matches);
        free(pattern);
    }
}

bool builder_try(struct builder *builder, const char *commit, bool afresh, struct build *build,
                 struct error *error)
{
    *build = (struct build){.tree = builder_scratch(builder, "tree"),
                            .log = format_text("%s/hunks.log", builder->folder)};
    struct git_call there = {.worktree = build->tree};
    bool checked_out =
        afresh || !exists(build->tree)
            ? remove_worktree(build->tree, error) && add_worktree(build->tree, commit, error)
            : git_done(GIT_WITH(there, error, "reset", "--quiet", "--hard", commit));
    return checked_out && run_command(builder, build, NULL, error);
}

void builder_close(struct builder *builder)
{
    struct error ignored;
    if (builder->scratch) {
        char *tree = builder_scratch(builder, "tree");
        if (exists(tree))
            remove_worktree(tree, &ignored);
        remove_folder(builder->scratch, &ignored);
        free(tree);
    }
    if (builder->folder && builder->lock >= 0)
        close(builder->lock);
    free(builder->overlay);
    free(builder->scratch);
    free(builder->folder);
    *builder = (struct builder){0};
}

void build_free(struct build *build)
{
    free(build->tree);
    free(build->log);
    *build = (struct build){0};
}
