/* The chunk record: up to 256 frames, with a part for each channel that can be decoded alone. */
#ifndef TRACE_CHUNK_H
#define TRACE_CHUNK_H

#include "columns.h"
#include "header.h"
#include "record.h"

#define NEVER UINT64_MAX

struct chunk_span {
    uint64_t first;
    uint64_t last;
    bool unfinished; /* it is the one frame in which the game failed, crashed or hung */

    /* Where it would have begun, had no chunk been closed early by the clock. Only a lean trace
     * says so: in any other this is `first`. */
    uint64_t window;
};

/* Memory that is kept between chunks. Zeroed is ready. */
struct chunk_codec {
    struct columns_scratch scratch;
    struct buffer columns;
    struct buffer compressed;
};

/* `series` and `since` have an item for each channel. `since` is the frame of its
 * last entry before this chunk, or NEVER. So has `window`, with the frames of the span's window;
 * it is read only if that began before the chunk. */
void chunk_pack(struct buffer *out, const struct header *header, struct chunk_span span,
                const struct series *series, const struct series *window, const uint64_t *since,
                ZSTD_CCtx *zstd, struct chunk_codec *codec);

/* It borrows from the record. A channel with nothing to say has a zeroed part, but for `since`. */
struct chunk_part {
    uint64_t digest;
    uint64_t entries;
    uint64_t rows;
    uint64_t since;
    bool relative;          /* to the rows of that frame */
    uint64_t inflated_size; /* of the columns, if they are compressed */
    msgpack_object_bin columns;
    msgpack_object_bin field_digests;
    msgpack_object_bin window_digests;
    msgpack_object_bin slice_digests; /* of any size */
};

/* False if the record is no sound chunk. */
bool chunk_unpack_span(struct chunk_span *span, const struct record *record);
bool chunk_unpack_parts(struct chunk_part *parts, const struct header *header,
                        const struct record *record);

/* Of a channel that a lean trace does not store: over the chunk, and over its window so far. */
uint64_t chunk_field_digest(const struct chunk_part *part, uint32_t field);
uint64_t chunk_window_digest(const struct chunk_part *part, uint32_t field);

/* Replaces the entries of the series. For a relative part, its `before` must have the rows of the
 * frame `since`. False if the columns are damaged. */
bool chunk_decode(struct series *series, const struct channel *channel, struct chunk_span span,
                  const struct chunk_part *part, ZSTD_DCtx *zstd, struct chunk_codec *codec);

void chunk_codec_free(struct chunk_codec *codec);

#endif
