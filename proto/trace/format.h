/* The numbers of the trace format, which docs/trace-format.md describes. */
#ifndef TRACE_FORMAT_H
#define TRACE_FORMAT_H

#include "core/bounds.h"

enum {
    PLAIN_FORMAT = 1,
    CHAINED_FORMAT = 2, /* a chunk's part may be relative to the rows before it */

    /* A chunk never spans a multiple of this, so two runs are cut into chunks alike. */
    CHUNK_FRAMES = 256,

    /* It is also closed once it holds this many bytes of rows, unless those are very long. */
    CHUNK_FULL_BYTES = 4 << 20,
    MAX_CHUNK_BYTES = CHUNK_FULL_BYTES + MAX_FRAME_BYTES,

    /* Columns that do not compress are larger than their rows, by a descriptor and a first value.
     */
    MAX_COLUMNS_BYTES = MAX_CHUNK_BYTES + 2 * MAX_ROW_BYTES + (1 << 20),

    MAX_RECORD_BYTES = MAX_SNAPSHOT_BYTES + (1 << 20),
    MAX_RECORD_ITEMS = 6 << 20,

    COMPRESSION_LEVEL = 1,
    DEFAULT_KEYFRAME_INTERVAL = 1024,
};

#endif
