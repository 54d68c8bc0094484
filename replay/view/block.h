/* A run of frames as the page reads them, in page/block.js. A slot is a channel of one run, or the
 * marks of one. A block is:
 *
 *     uint32_t  the count of its frames
 *     double    the number of each
 *     uint32_t  for each slot and then each frame: an enum content, and above it the rows left out
 *     for each slot: a uint32_t size, and its stored rows as a trace's columns (trace/columns.h)
 *
 * Blocks are read in the order in which they were sealed, as a frame may repeat the one before. */
#ifndef VIEW_BLOCK_H
#define VIEW_BLOCK_H

#include "text/json_writer.h"
#include "trace/columns.h"

enum content {
    CONTENT_ABSENT, /* the run does not have the channel in this frame */
    CONTENT_REPEATED,
    CONTENT_OF_TWIN,
    CONTENT_EMPTY,
    CONTENT_STORED,
    CONTENT_BITS = 3,
};

#define NO_TWIN SIZE_MAX

/* Zeroed has no slots. */
struct block {
    struct slot *slots;
    size_t slot_count;
    struct buffer frames;
    size_t size; /* of its frames, as the page holds them once they are decoded */
    struct columns_scratch scratch;
};

/* Before the first frame. It borrows the channel. The twin is an earlier slot with the same layout,
 * whose rows this one's may well equal. */
void block_add_slot(struct block *block, const struct channel *channel, size_t twin);

/* Begins a frame. Every slot, in order, is then put or repeated. */
void block_add_frame(struct block *block, uint64_t number);

/* `rows` is NULL for a channel that is absent. Returns whether the slot has changed. */
bool block_put(struct block *block, size_t slot, const struct rows *rows, uint32_t left_out);
void block_repeat(struct block *block, size_t slot);

static inline size_t block_length(const struct block *block)
{
    return block->frames.size / sizeof(double);
}

/* Adds the block to `out`, and begins the next. */
void block_seal(struct block *block, struct buffer *out);

/* Drops its frames, though the next may still repeat the last of them. */
void block_discard(struct block *block);

/* The same, for a reader that has seen nothing yet. */
void block_restart(struct block *block);

void block_free(struct block *block);

/* What the page must know to read a channel's rows, as members of the open object. */
void write_layout(struct json_writer *json, const struct channel *channel);

#endif
