/* Asks git. Only its plumbing is read, never its prose. */
#ifndef REPLAY_GIT_H
#define REPLAY_GIT_H

#include "core/memory.h"

/* A commit's name is cut to this many digits for people. */
#define SHORT_COMMIT 10

/* Runs git in the present folder, without the repository's hooks. Returns what it printed, without
 * the last line break, for the caller to free. */
#define GIT(error, ...) git_run((const char *const[]){__VA_ARGS__, NULL}, error)
char *git_run(const char *const *words, struct error *error);

/* The full name of the commit that a user means. The caller frees it. */
char *git_resolve(const char *revision, struct error *error);

/* The first line of its message, or an empty text. The caller frees it. */
char *git_subject(const char *commit);

#endif
