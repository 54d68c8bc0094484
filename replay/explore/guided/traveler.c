#include "traveler.h"

#include "os/processes.h"

enum {
    /* A long replay leaves checkpoints about this far apart, for the steps that branch from it. */
    CHECKPOINT_FRAMES = 512,
    CLONE_OVERHEAD_BYTES = 256 << 10,
    ALLOCATION_OVERHEAD_BYTES = 64,
};

static void leave_level(struct traveler *traveler)
{
    inputs_close(traveler->inputs);
    feature_scan_free(&traveler->scan);
    free(traveler->rows);
}

static void enter_level(struct traveler *traveler, const struct level *level)
{
    leave_level(traveler);
    traveler->level = level;
    traveler->inputs = inputs_open(&level->schema);
    feature_scan_init(&traveler->scan, &level->features);
    traveler->rows = allocate(level->schema.count, sizeof *traveler->rows);
}

static bool take_session(struct traveler *traveler, struct session *session,
                         const struct start *start)
{
    session_close(traveler->session);
    traveler->session = session;
    traveler->start_id = start->id;
    return session != NULL;
}

static struct checkpoint *save_snapshot(const struct session *session, const struct level *level)
{
    struct checkpoint *checkpoint = checkpoint_new();
    buffer_reserve_within(&checkpoint->snapshot, session->snapshot.size, session->snapshot.size);
    buffer_add(&checkpoint->snapshot, session->snapshot.data, session->snapshot.size);
    checkpoint->bytes = sizeof *checkpoint + checkpoint->snapshot.capacity;

    for (uint32_t i = 0; i < level->schema.count; i++) {
        const struct channel *channel = &level->schema.channels[i];
        struct rows opening = table_rows(&level->opening[i]);
        if (rows_equal(channel, &opening, &session->frame.channels[i]))
            continue;

        struct changed_rows *rows = APPEND(checkpoint->rows, checkpoint->row_count);
        rows->channel = i;
        table_set(&rows->table, channel, &session->frame.channels[i]);
        checkpoint->bytes += 2 * sizeof *rows + ALLOCATION_OVERHEAD_BYTES +
                             rows->table.data.capacity + rows->table.blob.capacity;
    }
    return checkpoint;
}

/* It shares most of its pages at first, but in the end it may be the only one to have them. */
static struct checkpoint *save_clone(struct traveler *traveler)
{
    struct session *clone =
        traveler->cannot_clone ? NULL : session_clone(traveler->session, &traveler->obstacle);
    traveler->cannot_clone = !clone;
    if (!clone)
        return NULL;

    struct checkpoint *checkpoint = checkpoint_new();
    checkpoint->clone = clone;
    checkpoint->bytes = CLONE_OVERHEAD_BYTES + process_own_bytes(clone->link.process.id);
    return checkpoint;
}

static void leave_checkpoint(struct traveler *traveler, struct step *step)
{
    struct checkpoint *checkpoint = traveler->session->snapshot.size > 0
                                        ? save_snapshot(traveler->session, traveler->level)
                                        : save_clone(traveler);
    if (!checkpoint)
        return;

    pthread_mutex_lock(&traveler->tree->lock);
    tree_add_checkpoint(traveler->tree, step, checkpoint);
    pthread_mutex_unlock(&traveler->tree->lock);
}

static struct checkpoint *borrow(struct tree *tree, const struct step *step)
{
    pthread_mutex_lock(&tree->lock);
    struct checkpoint *checkpoint = tree_borrow_checkpoint(tree, step);
    pthread_mutex_unlock(&tree->lock);
    return checkpoint;
}

static void give_back(struct tree *tree, struct checkpoint *checkpoint)
{
    pthread_mutex_lock(&tree->lock);
    if (checkpoint)
        tree_return_checkpoint(checkpoint);
    pthread_mutex_unlock(&tree->lock);
}

static bool stand_at_clone(struct traveler *traveler, struct checkpoint *checkpoint)
{
    pthread_mutex_lock(&checkpoint->cloning);
    struct session *clone = session_clone(checkpoint->clone, &(struct error){0});
    pthread_mutex_unlock(&checkpoint->cloning);
    traveler->used_clones |= clone && checkpoint->step->parent;
    return take_session(traveler, clone, checkpoint->step->start);
}

static bool stand_at_root(struct traveler *traveler, struct step *step, struct error *error)
{
    while (step->parent)
        step = step->parent;

    struct checkpoint *checkpoint = borrow(traveler->tree, step);
    bool cloned = checkpoint && stand_at_clone(traveler, checkpoint);
    give_back(traveler->tree, checkpoint);
    if (cloned)
        return true;

    if (!take_session(traveler, start_session(step->start, error), step->start))
        return false;
    leave_checkpoint(traveler, step);
    return true;
}

static bool stand_at_snapshot(struct traveler *traveler, const struct checkpoint *checkpoint)
{
    struct step *step = checkpoint->step;
    bool rewinds = traveler->session && traveler->start_id == step->start->id &&
                   session_can_rewind(traveler->session);
    if (!rewinds && !stand_at_root(traveler, step, &(struct error){0}))
        return false;

    const struct level *level = traveler->level;
    for (uint32_t i = 0; i < level->schema.count; i++)
        traveler->rows[i] = table_rows(&level->opening[i]);
    for (size_t i = 0; i < checkpoint->row_count; i++)
        traveler->rows[checkpoint->rows[i].channel] = table_rows(&checkpoint->rows[i].table);

    traveler->used_snapshots = true;
    return session_restore(traveler->session, &(struct frame){step->frame, traveler->rows},
                           &checkpoint->snapshot);
}

/* At the nearest checkpoint that works, or else at frame 0. */
static bool stand_near(struct traveler *traveler, struct step *step, struct error *error)
{
    struct checkpoint *checkpoint = borrow(traveler->tree, step);
    bool there = checkpoint && (checkpoint->clone ? stand_at_clone(traveler, checkpoint)
                                                  : stand_at_snapshot(traveler, checkpoint));
    give_back(traveler->tree, checkpoint);
    return there || stand_at_root(traveler, step, error);
}

/* The first step on the way that is far enough for a checkpoint. */
static struct step *next_stop(struct step *step, uint64_t frame)
{
    while (step->parent->frame >= frame + CHECKPOINT_FRAMES)
        step = step->parent;
    return step;
}

enum arrival travel_to(struct traveler *traveler, struct step *step, struct error *error)
{
    if (traveler->level != step->start->level) {
        enter_level(traveler, step->start->level);
        take_session(traveler, NULL, step->start);
    }
    if (!stand_near(traveler, step, error))
        return STRANDED;

    struct session *session = traveler->session;
    while (session->frame.number < step->frame) {
        struct step *stop = next_stop(step, session->frame.number);
        struct source_options options = {
            .first_frame = session->frame.number + 1,
            .snapshot_every = traveler->shuns_snapshots ? 0 : stop->frame,
        };
        bool played = step_play(stop, session, traveler->inputs, options, NULL, error);
        session->header.keyframe_interval = 0;
        if (!played)
            return STRANDED;
        if (session->end != END_NONE)
            return LOST;
        leave_checkpoint(traveler, stop);
    }
    return ARRIVED;
}

void traveler_free(struct traveler *traveler)
{
    session_close(traveler->session);
    leave_level(traveler);
}
