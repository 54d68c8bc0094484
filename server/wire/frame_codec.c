#include "frame_codec.h"

void message_add(struct buffer *out, enum message_kind kind, uint32_t count, const void *data,
                 size_t size)
{
    struct message message = {.kind = kind, .count = count, .size = size};
    buffer_add(out, &message, sizeof message);
    buffer_add(out, data, size);
}

void frame_add_rows(struct buffer *out, const struct schema *schema, const struct frame *frame,
                    unsigned kinds)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        const struct channel *channel = &schema->channels[i];
        const struct rows *rows = &frame->channels[i];
        if (!rows->fresh || !(kinds & 1U << channel->kind))
            continue;

        struct message message = rows_message(channel, rows);
        buffer_add(out, &message, sizeof message);
        buffer_add(out, rows->data, rows_size(channel, rows));
        buffer_add(out, rows->blob, rows->blob_size);
    }
}

void frame_add_end(struct buffer *out, const struct buffer *snapshot, enum end end,
                   const char *failure)
{
    if (snapshot->size > 0)
        message_add(out, MESSAGE_SNAPSHOT, 0, snapshot->data, snapshot->size);
    message_add(out, MESSAGE_FRAME, end, failure, strlen(failure));
}

void frame_reader_open(struct frame_reader *reader, const struct schema *schema)
{
    *reader = (struct frame_reader){schema, .rows = allocate(schema->count, sizeof *reader->rows)};
}

void frame_reader_close(struct frame_reader *reader)
{
    free(reader->rows);
    *reader = (struct frame_reader){0};
}

static bool take_rows(struct frame_reader *reader, const struct message *message,
                      const uint8_t *data)
{
    if (message->channel >= reader->schema->count)
        return false;
    const struct channel *channel = &reader->schema->channels[message->channel];
    if (!rows_message_fits(message, channel, MAX_FRAME_BYTES))
        return false;

    size_t size = (size_t)message->count * channel->row_size;
    struct rows rows = {.data = data,
                        .count = message->count,
                        .blob = data + size,
                        .blob_size = (uint32_t)(message->size - size)};
    rows.fresh = rows_are_sound(channel, &rows);
    reader->rows[channel->index] = rows;
    return rows.fresh;
}

static bool take_message(struct frame_reader *reader, const struct message *message,
                         const uint8_t *data)
{
    struct buffer bytes = {.data = (uint8_t *)data, .size = message->size};
    switch (message->kind) {
    case MESSAGE_ROWS:
        return take_rows(reader, message, data);
    case MESSAGE_SNAPSHOT:
        reader->snapshot = bytes;
        return true;
    case MESSAGE_ACTIVITY:
        reader->activity = (enum activity)message->count;
        return true;
    case MESSAGE_SIGNAL:
        reader->signal = (int)message->count;
        return true;
    case MESSAGE_FRAME:
        reader->failure = bytes;
        reader->end = (enum end)message->count;
        return message->count <= END_HUNG;
    default:
        return false;
    }
}

enum frame_reading frame_read(struct frame_reader *reader, struct payload *payload)
{
    *reader = (struct frame_reader){reader->schema, reader->rows, .end = END_NONE};
    memset(reader->rows, 0, reader->schema->count * sizeof *reader->rows);

    struct message message;
    for (size_t done = 0; payload->left - done >= sizeof message;) {
        memcpy(&message, payload->at + done, sizeof message);
        done += sizeof message;
        if (message.size > MAX_SNAPSHOT_BYTES)
            return FRAME_GARBLED;
        if (message.size > payload->left - done)
            break;
        if (!take_message(reader, &message, payload->at + done))
            return FRAME_GARBLED;

        done += message.size;
        if (message.kind == MESSAGE_FRAME) {
            payload->at += done;
            payload->left -= done;
            return FRAME_WHOLE;
        }
    }
    return FRAME_INCOMPLETE;
}
