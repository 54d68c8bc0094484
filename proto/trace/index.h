/* Where a trace's records are. It is stored in a skippable frame just before the end record, so
 * that a trace cut anywhere loses its end, and says so. */
#ifndef TRACE_INDEX_H
#define TRACE_INDEX_H

#include "core/buffer.h"

struct place {
    uint64_t number; /* a chunk's first frame, a keyframe's frame, or a file's setting, by place */
    uint64_t offset;
};

/* In ascending order of both. */
struct places {
    struct place *items;
    size_t count;
};

/* Zeroed is empty. */
struct index {
    struct places files;
    struct places chunks;
    struct places keyframes;
};

void places_add(struct places *places, uint64_t number, uint64_t offset);

/* The last one whose number is at most this, or NULL. */
const struct place *places_find(const struct places *places, uint64_t number);

/* Adds the skippable frame, for an index at `offset` with an end record of that size after it. */
void index_pack(struct buffer *out, const struct index *index, uint64_t offset, size_t end_size);

/* Reads the index that ends at an offset, and the size of the end record that it announces. False
 * if none does, or it is damaged, or it was moved. */
bool index_read(struct index *index, int file, uint64_t end, uint64_t *end_size);

void index_free(struct index *index);

#endif
