/* Takes a channel's last rows before a chunk, its *base*, from its rows in the chunk, and adds them
 * back. What has not changed since is then zero, so a chunk of few frames need not repeat it. */
#ifndef TRACE_BASE_H
#define TRACE_BASE_H

#include "matrix.h"
#include "series.h"

struct base {
    const struct rows *rows;
    bool by_key; /* a row goes with the base's row of its key; or else of its place */
};

/* By a sample: false if the first entry of the series has none of the base's keys. */
bool base_is_related(const struct series *series, const struct channel *channel,
                     const struct rows *base);

/* Both change the columns of a matrix whose data is laid out as that of the series. Keys are read
 * from the series. A row that the base has no row for stays as it is. */
void base_subtract(const struct matrix *matrix, const struct series *series,
                   const struct channel *channel, struct base base);
void base_add(const struct matrix *matrix, const struct series *series,
              const struct channel *channel, struct base base);

#endif
