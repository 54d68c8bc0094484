/* A trace's inputs as a list of changes, any of which can be left out or moved.
 *
 * A change is one value of a held input of one row; or all the rows of another held input; or one
 * row of an input that lasts a frame. They are in the trace's own schema. */
#ifndef SHRINK_CHANGES_H
#define SHRINK_CHANGES_H

#include "trace/trace.h"

#define MAX_CHANGES 2000000

struct change {
    uint64_t frame;
    const struct channel *channel;
    const struct table *rows;  /* in the pool */
    const struct field *field; /* if it is about one value, which is at `index` */
    uint32_t index;
};

/* In the order of their frames. Zeroed is empty. */
struct changes {
    struct change *items;
    size_t count;
    uint64_t last_frame;
};

/* Owns the rows that many lists share. Zeroed is empty. */
struct pool {
    struct table **tables;
    size_t count;
};

struct table *pool_add(struct pool *pool);
void pool_free(struct pool *pool);

/* Free the list and the pool in any case. */
bool changes_read(struct changes *changes, struct pool *pool, const struct trace *trace,
                  struct error *error);

/* A copy that lacks `count` of them from `start` on. */
struct changes changes_without(const struct changes *changes, size_t start, size_t count);

void changes_end_at(struct changes *changes, uint64_t last_frame);
void changes_free(struct changes *changes);

/* Turns a list back into the inputs of each frame. It borrows the list and the schema. */
struct player {
    const struct changes *changes;
    const struct schema *schema;
    size_t next;
    struct table *tables;
    struct rows *rows;
};

void player_init(struct player *player, const struct changes *changes, const struct schema *schema);
void player_free(struct player *player);

/* For recorded_inputs_replace(), with a player for its context. */
const struct rows *player_inputs(void *context, uint64_t frame);

#endif
