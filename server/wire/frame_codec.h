/* Frames in flight, as messages in a buffer: from an embedded game to its writer process, and from
 * the daemon's loop to its journal. They are the messages that a worker puts on the wire:
 *
 *     MESSAGE_ROWS for each fresh channel, any MESSAGE_SNAPSHOT, and then MESSAGE_FRAME
 *
 * A writer that may die within a frame also says what it is about to do, with MESSAGE_ACTIVITY. */
#ifndef WIRE_FRAME_CODEC_H
#define WIRE_FRAME_CODEC_H

#include "wire.h"

void message_add(struct buffer *out, enum message_kind kind, uint32_t count, const void *data,
                 size_t size);

/* The fresh rows of the kinds of channel that are in a set, such as 1 << CHANNEL_INPUT. */
#define ALL_CHANNEL_KINDS (~0U)
void frame_add_rows(struct buffer *out, const struct schema *schema, const struct frame *frame,
                    unsigned kinds);

/* `failure` is what an END_FAILED has to say, or "". */
void frame_add_end(struct buffer *out, const struct buffer *snapshot, enum end end,
                   const char *failure);

/* What has been read of one frame. It points into the bytes that were read. */
struct frame_reader {
    const struct schema *schema;
    struct rows *rows; /* for each channel. Only those that are fresh count */
    struct buffer snapshot, failure;
    enum end end;
    enum activity activity; /* the latest, or ACTIVITY_STARTING for none */
    int signal;             /* of a MESSAGE_SIGNAL, or 0 */
};

void frame_reader_open(struct frame_reader *reader, const struct schema *schema);
void frame_reader_close(struct frame_reader *reader);

enum frame_reading {
    FRAME_WHOLE,
    FRAME_INCOMPLETE, /* the reader has its whole messages; read it again when more has come */
    FRAME_GARBLED,    /* the reader has the messages before the bad one */
};

/* Reads the frame at the start of the payload, and moves past it if it is whole. It trusts nothing.
 */
enum frame_reading frame_read(struct frame_reader *reader, struct payload *payload);

#endif
