/* Owns a search's steps and their checkpoints. A step lasts while something uses it or one after
 * it, and a start lasts as long as its first step. A checkpoint is a snapshot or a clone, and only
 * saves replaying: when memory is short, those that were used longest ago are dropped.
 *
 * Hold the lock for all of these. */
#ifndef GUIDED_TREE_H
#define GUIDED_TREE_H

#include <sys/queue.h>

#include "steps.h"

/* Each is a process, with three descriptors here. */
#define MOST_CLONES 256

struct checkpoint {
    struct session *clone;   /* or else a snapshot */
    pthread_mutex_t cloning; /* held while that is copied */
    struct buffer snapshot;
    struct changed_rows { /* the channels that differ from the level's opening */
        uint32_t channel;
        struct table table;
    } * rows;
    size_t row_count;

    struct step *step;
    size_t bytes;
    uint32_t readers; /* it is not dropped while it has any */
    TAILQ_ENTRY(checkpoint) place;
};

struct tree {
    pthread_mutex_t lock;
    size_t step_count;
    size_t most_bytes; /* of checkpoints */

    size_t bytes;
    size_t clone_count;
    TAILQ_HEAD(, checkpoint) checkpoints; /* the one that was used last is last */
};

/* It must stay where it is. Release every step before it goes. */
void tree_init(struct tree *tree, size_t most_bytes);

/* These have one user, the caller. A root takes the start over; a step is a copy of the model. */
struct step *tree_add_root(struct tree *tree, struct start *start);
struct step *tree_add_step(struct tree *tree, const struct step *model);

static inline struct step *step_hold(struct step *step)
{
    step->users++;
    return step;
}

void tree_release(struct tree *tree, struct step *step); /* takes NULL */

/* Zeroed but for its mutex. It needs no lock. */
struct checkpoint *checkpoint_new(void);

/* Takes it over. */
void tree_add_checkpoint(struct tree *tree, struct step *step, struct checkpoint *checkpoint);

/* That of the step, or of the nearest before it that has one; or NULL. It can then be read without
 * the lock, by one who holds the step, until it is handed back. */
struct checkpoint *tree_borrow_checkpoint(struct tree *tree, const struct step *step);
void tree_return_checkpoint(struct checkpoint *checkpoint);

#endif
