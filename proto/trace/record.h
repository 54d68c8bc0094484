/* Reads one record of a trace: a zstd frame that holds one msgpack map. */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include <msgpack.h>
#include <zstd.h>

#include "core/buffer.h"

/* Zeroed is ready. What it holds lasts until the next read. */
struct record {
    msgpack_object map; /* nil for a skippable frame */
    uint64_t end;       /* the offset after it */

    ZSTD_DCtx *zstd;
    msgpack_zone *zone;
    struct buffer content;
    struct buffer block;
};

/* Fails as VERDICT_TRUNCATED if the file ends first, as VERDICT_DAMAGED with the place if the bytes
 * are wrong, and as VERDICT_ERROR if they cannot be read. */
bool record_read(struct record *record, int file, uint64_t offset, struct error *error);

/* The same, and faster, for a record that is likely to fill most of the file up to `end`. */
bool record_read_before(struct record *record, int file, uint64_t offset, uint64_t end,
                        struct error *error);

bool record_is(const struct record *record, const char *kind);
void record_free(struct record *record);

#endif
