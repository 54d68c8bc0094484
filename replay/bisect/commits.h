/* The commits between a good one and a bad one, and which descends from which. */
#ifndef BISECT_COMMITS_H
#define BISECT_COMMITS_H

#include <stdint.h>

#include "core/memory.h"

#define MAX_COMMITS 20000
#define NO_COMMIT SIZE_MAX

struct commit {
    char *name;

    /* If not, it is the good commit, or an ancestor of that from which a branch in the range began.
     */
    bool in_range;

    bool is_root; /* it is in the range, and git shows no parents */
};

/* By date, but parents come before their children, and the bad commit is the last. Zeroed is empty.
 */
struct commits {
    struct commit *items;
    size_t count;
    size_t good;

    uint64_t *ancestry; /* a set for each commit: itself and its ancestors */
    size_t set_words;
};

/* They are as a user typed them. Free the commits in any case. */
bool commits_read(struct commits *commits, const char *good, const char *bad, struct error *error);
void commits_free(struct commits *commits);

/* Where a commit's branch left the history of the good one, or NO_COMMIT if they share none. */
size_t fork_of(const struct commits *commits, size_t commit);

/* Fails if a shallow clone hides what came before that commit of the range. */
bool check_history(const struct commits *commits, size_t commit, struct error *error);

/* Sets of commits have a bit for each. Release an empty one, made here, with free(). */
uint64_t *commit_set(const struct commits *commits);

static inline bool set_has(const uint64_t *set, size_t commit)
{
    return set[commit / 64] >> (commit % 64) & 1;
}

static inline void set_add(uint64_t *set, size_t commit)
{
    set[commit / 64] |= UINT64_C(1) << (commit % 64);
}

static inline const uint64_t *ancestry_of(const struct commits *commits, size_t commit)
{
    return commits->ancestry + commit * commits->set_words;
}

/* A commit descends from itself. */
static inline bool descends_from(const struct commits *commits, size_t commit, size_t ancestor)
{
    return set_has(ancestry_of(commits, commit), ancestor);
}

#endif
