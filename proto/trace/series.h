/* One channel's rows over a run of frames, and their digests.
 *
 * A series has an entry for each frame in which the channel has rows or, if it is held, in which
 * they changed. So publishing held rows again changes neither the series nor a digest. */
#ifndef TRACE_SERIES_H
#define TRACE_SERIES_H

#include "core/rows.h"

struct series_entry {
    uint64_t frame;
    uint32_t count;
    uint32_t blob_size;
};

/* Zeroed is empty. */
struct series {
    struct buffer entries;
    struct buffer data;
    struct buffer blob;
    struct table before; /* of the entry before the first; if held, the rows in force till then */

    /* Where series_rows() is: how many entries it has passed, and their bytes. */
    size_t passed, data_passed, blob_passed;
};

static inline size_t series_length(const struct series *series)
{
    return series->entries.size / sizeof(struct series_entry);
}

static inline const struct series_entry *series_entries(const struct series *series)
{
    return (const struct series_entry *)series->entries.data;
}

void series_add_fresh(struct series *series, const struct channel *channel, uint64_t frame,
                      const struct rows *rows);

/* Frames come in order. Rows that are not fresh are passed over. */
static inline void series_add(struct series *series, const struct channel *channel, uint64_t frame,
                              const struct rows *rows)
{
    if (rows->fresh)
        series_add_fresh(series, channel, frame, rows);
}

/* The rows of a frame, until the series changes. It is fastest going forward. */
void series_look(struct series *series, const struct channel *channel, uint64_t frame,
                 struct rows *rows);

static inline struct rows series_rows(struct series *series, const struct channel *channel,
                                      uint64_t frame)
{
    struct rows rows;
    series_look(series, channel, frame, &rows);
    return rows;
}

/* Adds the entries of the run of frames that follows. */
void series_append(struct series *series, const struct series *later);

/* These drop the entries. For the next run of frames, series_keep_latest() first makes the rows of
 * the last one `before`. series_go_on() does that if the channel is held. */
void series_clear(struct series *series);
void series_keep_latest(struct series *series, const struct channel *channel);
void series_go_on(struct series *series, const struct channel *channel);

void series_free(struct series *series);

/* Frees an array of series, and the array. */
void series_free_all(struct series *series, size_t count);

/* Adds the count of the rows, and the field's value in each. */
void field_gather(struct buffer *out, const struct channel *channel, const struct field *field,
                  const struct rows *rows);

/* Each is 0 where there is nothing to cover. docs/trace-format.md defines them. */
uint64_t series_digest(const struct series *series);
uint64_t series_field_digest(const struct series *series, const struct channel *channel,
                             const struct field *field, struct buffer *scratch);

#endif
