/* Builds commits, each in a git worktree of its own, and keeps their modules in the user's cache:
 *
 *     retick/builds/RECIPE/COMMIT/tree/      the worktree, and afterwards only what is kept
 *                                 build.log
 *                                 built      or `failed`: written last, once the build is over
 *                          scratch/          only while a bisection runs
 *
 * What is kept stays at the path where it was built, so a module finds its libraries whether it was
 * linked with $ORIGIN or with an absolute path. */
#ifndef BISECT_BUILDS_H
#define BISECT_BUILDS_H

#include <signal.h>

#include "recipe.h"

/* It borrows the recipe. Zeroed is closed. */
struct builder {
    const struct recipe *recipe;
    const volatile sig_atomic_t *stop;
    char *folder;
    char *scratch;
    char *overlay; /* its own copy, or NULL */
    int lock;
    size_t builds; /* how often the command has been run */
};

/* For the user's repository. It waits for any other bisection with the same recipe, and tells of
 * that. Close it in any case. */
bool builder_open(struct builder *builder, const struct recipe *recipe,
                  const volatile sig_atomic_t *stop, void (*tell)(const char *line),
                  struct error *error);
void builder_close(struct builder *builder);

/* A path for a file that lasts until the builder is closed. The caller frees it. */
char *builder_scratch(const struct builder *builder, const char *name);

/* No earlier build is reused after this. */
void builder_forget(struct builder *builder);

enum reuse {
    REUSE_ALL,
    REUSE_SUCCESS, /* a build that failed is tried again */
    REUSE_NOTHING,
};

/* It owns its texts. */
struct build {
    char *tree;
    char *log;
    bool made; /* the command succeeded */
    bool reused;
};

/* A commit that does not build is no error. Free the build in any case. */
bool builder_get(struct builder *builder, const char *commit, enum reuse reuse, struct build *build,
                 struct error *error);

/* The same in one worktree that stays, so that the command need only rebuild what has changed since
 * the last time, unless it is to start afresh. Nothing is kept. */
bool builder_try(struct builder *builder, const char *commit, bool afresh, struct build *build,
                 struct error *error);

/* Puts a source file back where it was compiled, if that is in the commit's tree. */
void builder_restore_source(const struct builder *builder, const char *commit, const char *path);

void build_free(struct build *build);

#endif
