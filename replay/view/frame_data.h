/* Chosen frames of the runs, packed for the page. page/frame_data.js reads what this writes.
 *
 * The index has an entry for each frame: its number as a double, and then a uint32_t for each slot,
 * which is the offset of a table or NO_TABLE. The slots are the channels of the recorded run, those
 * of the actual run, and the marks of each recorded channel if the two are compared.
 *
 * A table is a struct table_head, packed rows (core/schema.h), and their blob. Marks have the same
 * head, and then bits: for each recorded row, one that says that it has no twin and one for each of
 * its values; and then one for each actual row, set if it has no twin.
 *
 * A table that repeats the previous frame's, or the other run's, is stored once. */
#ifndef VIEW_FRAME_DATA_H
#define VIEW_FRAME_DATA_H

#include "runs.h"

#define NO_TABLE UINT32_MAX

struct table_head {
    uint32_t count; /* of the rows that follow */
    uint32_t total; /* of those that the frame has */
};

/* Zeroed, with `table_limit` set, is empty. */
struct frame_data {
    struct buffer index;
    struct buffer tables;
    size_t table_limit; /* a larger table loses its last rows */
};

static inline size_t frame_data_size(const struct frame_data *frame_data)
{
    return frame_data->index.size + frame_data->tables.size;
}

/* Adds a frame, unless the frame data would then be larger than `limit`, or the frame cannot be
 * read. Frames come in any order. */
bool frame_data_add(struct frame_data *frame_data, struct runs *runs, uint64_t frame, size_t limit);

struct frame_data_position {
    size_t index;
    size_t tables;
};

/* Zeroed is the start. */
struct frame_data_position frame_data_tell(const struct frame_data *frame_data);
void frame_data_rewind(struct frame_data *frame_data, struct frame_data_position position);

void frame_data_free(struct frame_data *frame_data);

#endif
