#include "tree.h"

#include <assert.h>

void tree_init(struct tree *tree, size_t most_bytes)
{
    *tree = (struct tree){.lock = PTHREAD_MUTEX_INITIALIZER, .most_bytes = most_bytes};
    TAILQ_INIT(&tree->checkpoints);
}

struct step *tree_add_step(struct tree *tree, const struct step *model)
{
    assert(!model->parent || model->frame > model->parent->frame);
    struct step *step = allocate(1, sizeof *step);
    *step = *model;
    step->users = 1;
    step->checkpoint = NULL;
    if (step->parent)
        step_hold(step->parent);
    tree->step_count++;
    return step;
}

struct step *tree_add_root(struct tree *tree, struct start *start)
{
    return tree_add_step(tree, &(struct step){.start = start, .is_recorded = true});
}

struct checkpoint *checkpoint_new(void)
{
    struct checkpoint *checkpoint = allocate(1, sizeof *checkpoint);
    pthread_mutex_init(&checkpoint->cloning, NULL);
    return checkpoint;
}

static void checkpoint_free(struct checkpoint *checkpoint)
{
    session_close(checkpoint->clone);
    buffer_free(&checkpoint->snapshot);
    for (size_t i = 0; i < checkpoint->row_count; i++)
        table_free(&checkpoint->rows[i].table);
    free(checkpoint->rows);
    pthread_mutex_destroy(&checkpoint->cloning);
    free(checkpoint);
}

static void drop_checkpoint(struct tree *tree, struct checkpoint *checkpoint)
{
    assert(checkpoint->readers == 0);
    TAILQ_REMOVE(&tree->checkpoints, checkpoint, place);
    tree->bytes -= checkpoint->bytes;
    tree->clone_count -= checkpoint->clone != NULL;
    checkpoint->step->checkpoint = NULL;
    checkpoint_free(checkpoint);
}

void tree_release(struct tree *tree, struct step *step)
{
    while (step && --step->users == 0) {
        struct step *parent = step->parent;
        if (step->checkpoint)
            drop_checkpoint(tree, step->checkpoint);
        if (!parent)
            start_close(step->start);
        free(step);
        tree->step_count--;
        step = parent;
    }
}

static void make_room_for(struct tree *tree, const struct checkpoint *coming)
{
    struct checkpoint *next;
    for (struct checkpoint *old = TAILQ_FIRST(&tree->checkpoints); old; old = next) {
        bool too_large = tree->bytes + coming->bytes > tree->most_bytes;
        bool too_many = coming->clone && tree->clone_count >= MOST_CLONES;
        if (!too_large && !too_many)
            return;

        next = TAILQ_NEXT(old, place);
        if (old->readers == 0 && (too_large || old->clone))
            drop_checkpoint(tree, old);
    }
}

void tree_add_checkpoint(struct tree *tree, struct step *step, struct checkpoint *checkpoint)
{
    if (!step->checkpoint && checkpoint->bytes <= tree->most_bytes)
        make_room_for(tree, checkpoint);
    if (step->checkpoint || tree->bytes + checkpoint->bytes > tree->most_bytes) {
        checkpoint_free(checkpoint);
        return;
    }

    step->checkpoint = checkpoint;
    checkpoint->step = step;
    TAILQ_INSERT_TAIL(&tree->checkpoints, checkpoint, place);
    tree->bytes += checkpoint->bytes;
    tree->clone_count += checkpoint->clone != NULL;
}

struct checkpoint *tree_borrow_checkpoint(struct tree *tree, const struct step *step)
{
    while (step && !step->checkpoint)
        step = step->parent;
    if (!step)
        return NULL;

    struct checkpoint *checkpoint = step->checkpoint;
    checkpoint->readers++;
    TAILQ_REMOVE(&tree->checkpoints, checkpoint, place);
    TAILQ_INSERT_TAIL(&tree->checkpoints, checkpoint, place);
    return checkpoint;
}

void tree_return_checkpoint(struct checkpoint *checkpoint)
{
    assert(checkpoint->readers > 0);
    checkpoint->readers--;
}
