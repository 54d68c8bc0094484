/* Asks git. Only its plumbing is read, never its prose. */
#ifndef REPLAY_GIT_H
#define REPLAY_GIT_H

#include "core/memory.h"

/* A commit's name is cut to this many digits for people. */
#define SHORT_COMMIT 10

/* Zeroed is the user's repository, as the present folder and GIT_DIR give it. It borrows these. */
struct git_call {
    const char *worktree; /* one of our own to run in */
    const char *index;    /* a file of our own to use as the index */
    const char *input;    /* a file for its stdin */
    size_t *size;         /* if set, gets the size of the output, which is then left whole */
    int *status;          /* if set, gets its exit code, or -1 */
};

/* Runs git without the repository's hooks. Returns what it printed, without the last line break,
 * for the caller to free. */
#define GIT(error, ...) GIT_WITH((struct git_call){0}, error, __VA_ARGS__)
#define GIT_WITH(call, error, ...) git_run(call, (const char *const[]){__VA_ARGS__, NULL}, error)
char *git_run(struct git_call call, const char *const *words, struct error *error);

/* Whether one of those succeeded. It frees the answer. */
static inline bool git_done(char *answer)
{
    bool done = answer != NULL;
    free(answer);
    return done;
}

/* Fails if there is a checkout here about which git cannot be asked, as when another user owns it.
 */
bool git_check_head(struct error *error);

/* Makes a commit of an index file, to which no branch leads. The same content always gives the same
 * commit. The caller frees its name. */
char *git_commit_index(const char *index, const char *parent, const char *subject,
                       struct error *error);

/* The full name of the commit that a user means. The caller frees it. */
char *git_resolve(const char *revision, struct error *error);

/* The first line of its message, or an empty text. The caller frees it. */
char *git_subject(const char *commit);

#endif
