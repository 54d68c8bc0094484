/* Builds commits, each in a git worktree of its own, and keeps their modules in the user's cache:
 *
 *     retick/builds/RECIPE/COMMIT/tree/      the worktree, and afterwards only what is kept
 *                                 build.log
 *                                 built      or `failed`: written last, once the build is over
 *
 * What is kept stays at the path where it was built, so a module finds its libraries whether it was
 * linked with $ORIGIN or with an absolute path. */
#ifndef BISECT_BUILDS_H
#define BISECT_BUILDS_H

#include <signal.h>

#include "core/memory.h"

/* Paths are from the top of the tree. */
struct recipe {
    const char *command; /* for the shell */
    struct texts games;
    struct texts keep; /* files, folders or wildcards. A commit need not have them */
};

/* It borrows the recipe. */
struct builder {
    const struct recipe *recipe;
    const volatile sig_atomic_t *stop;
    char *folder;
    size_t builds; /* how often the command has been run */
};

/* For the repository of the present folder. Close it in any case. */
bool builder_open(struct builder *builder, const struct recipe *recipe,
                  const volatile sig_atomic_t *stop, struct error *error);
void builder_close(struct builder *builder);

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
void build_free(struct build *build);

#endif
