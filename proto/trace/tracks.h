/* Groups the rows of a series into tracks, by key or by place, so that deltas are small. */
#ifndef TRACE_TRACKS_H
#define TRACE_TRACKS_H

#include "series.h"

/* Memory that is kept between calls. Zeroed is ready. */
struct tracks {
    struct buffer starts;
    struct buffer of_rows;
    struct buffer ends;

    /* Of the grid that `starts` has, if it has one. */
    uint32_t grid_rows, grid_entries, grid_row_size;
};

/* Both return the offset of each row in the series' data, track by track. It lasts until the next
 * call. The series has rows; by place, they need not be filled in, and by key only their keys. */
const uint32_t *tracks_by_place(struct tracks *tracks, const struct series *series,
                                const struct channel *channel);
const uint32_t *tracks_by_key(struct tracks *tracks, const struct series *series,
                              const struct channel *channel);

void tracks_free(struct tracks *tracks);

#endif
