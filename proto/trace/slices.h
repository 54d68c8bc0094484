/* The finer digests of a lean trace. A slice is the frames of a chunk between two multiples of the
 * header's digest interval. Its digests are short, since they only tell where a field differs, once
 * the chunk's own digest has told that it does. */
#ifndef TRACE_SLICES_H
#define TRACE_SLICES_H

#include "format.h"
#include "series.h"

struct slice {
    uint64_t first;
    uint64_t last;
    uint32_t digest;
};

/* Of one field, in order, and within one window. Start with a count of 0. */
struct slices {
    size_t count;
    struct slice items[CHUNK_FRAMES];
};

/* Of a chunk with these frames. None if the interval is 0. */
size_t slice_count(uint64_t interval, uint64_t first, uint64_t last);

/* Adds those of a chunk, without their digests. */
void slices_add(struct slices *slices, uint64_t interval, uint64_t first, uint64_t last);

/* Fills in their digests. */
void slices_digest(struct slices *slices, const struct series *series,
                   const struct channel *channel, const struct field *field,
                   struct buffer *scratch);

#endif
