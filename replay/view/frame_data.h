/* Chosen frames of the runs, packed for the page: blocks (block.h), each compressed by zlib, which
 * a browser can undo by itself. page/frame_data.js reads what this writes.
 *
 * The slots are the channels of the recorded run, those of the actual run, and the marks of each
 * recorded channel if the two are compared. Marks are rows of one byte, with these bits: for each
 * recorded row, one that says that it has no twin and one for each of its values; and then one for
 * each actual row, set if it has no twin. */
#ifndef VIEW_FRAME_DATA_H
#define VIEW_FRAME_DATA_H

#include "block.h"
#include "runs.h"

/* How far the frame data has got. Zeroed is the start. */
struct frame_data_position {
    size_t text_size;
    size_t decoded_size;
    size_t block_count;
    uint64_t frame_count;
    uint64_t last_frame; /* of those that were added, in the order of their adding */
};

struct frame_data {
    struct runs *runs;
    size_t table_limit; /* for the caller to set: a larger table loses its last rows */

    struct block block;
    struct buffer text; /* the sealed blocks in base64, each with a NUL after it */
    struct frame_data_position position;
};

/* It borrows the runs. */
void frame_data_open(struct frame_data *frame_data, struct runs *runs);
void frame_data_close(struct frame_data *frame_data);

/* Adds a frame, unless that would take more room than `limit`, or the frame cannot be read. Frames
 * come in any order. */
bool frame_data_add(struct frame_data *frame_data, uint64_t frame, size_t limit);

struct frame_data_position frame_data_tell(struct frame_data *frame_data);
void frame_data_rewind(struct frame_data *frame_data, struct frame_data_position position);

/* The room that it takes: its bytes in the page, or a share of those in the browser's memory if
 * that is more. */
size_t frame_data_room(struct frame_data_position position);

/* As an array of texts. */
void write_frame_data(struct json_writer *json, const char *key, struct frame_data *frame_data);

#endif
