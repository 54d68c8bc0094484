/* A series as columns, with each row next to the previous row of the same key. */
#ifndef TRACE_COLUMNS_H
#define TRACE_COLUMNS_H

#include "planes.h"
#include "tracks.h"

/* Memory that is kept between calls. Zeroed is ready. */
struct columns_scratch {
    struct planes_scratch planes;
    struct buffer columns;
    struct buffer entry_starts;
    struct buffer relative; /* the rows, less their base */
    struct tracks tracks;
};

/* The base is NULL, or has rows: see base.h. */
void columns_encode(struct buffer *out, const struct series *series, const struct channel *channel,
                    const struct rows *base, struct columns_scratch *scratch);

/* Replaces the entries of the series. False if the bytes are not that many entries of the channel,
 * in at most `limit` bytes. */
bool columns_decode(struct series *series, const struct channel *channel, const struct rows *base,
                    size_t entry_count, const uint8_t *data, size_t size, size_t limit,
                    struct columns_scratch *scratch);

void columns_scratch_free(struct columns_scratch *scratch);

#endif
