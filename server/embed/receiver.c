#include "receiver.h"

#include <poll.h>

#include "os/processes.h"
#include "stream.h"

#define TICK_MILLISECONDS 100

struct receiver {
    int socket;
    const struct schema *schema;
    struct recorder *recorder;

    struct table *tables;
    struct rows *rows;
    struct frame frame; /* the one that is coming in */
    struct buffer snapshot;
    struct buffer text;

    bool in_step;
    int signal; /* that the game died of, if it could tell */
    enum end end;
};

static bool receive_into(struct receiver *receiver, struct buffer *buffer, size_t size)
{
    buffer->size = 0;
    return size <= MAX_SNAPSHOT_BYTES &&
           stream_receive(receiver->socket, buffer_extend(buffer, size), size);
}

/* A game on its way down may send anything. */
static bool receive_rows(struct receiver *receiver, const struct message *message)
{
    if (message->channel >= receiver->schema->count)
        return false;

    const struct channel *channel = &receiver->schema->channels[message->channel];
    struct table *table = &receiver->tables[channel->index];
    size_t size = (size_t)message->count * channel->row_size;
    receiver->rows[channel->index].fresh = false;
    if (!rows_message_fits(message, channel, MAX_FRAME_BYTES) ||
        !receive_into(receiver, &table->data, size) ||
        !receive_into(receiver, &table->blob, message->size - size))
        return false;

    table->count = message->count;
    struct rows rows = table_rows(table);
    rows.fresh = rows_are_sound(channel, &rows);
    receiver->rows[channel->index] = rows;
    return rows.fresh;
}

/* False once the stream has ended. */
static bool receive(struct receiver *receiver, struct message *message)
{
    if (!stream_receive(receiver->socket, message, sizeof *message))
        return false;

    switch (message->kind) {
    case MESSAGE_ROWS:
        return receive_rows(receiver, message);
    case MESSAGE_STEP:
        receiver->in_step = true;
        return true;
    case MESSAGE_SNAPSHOT:
        return receive_into(receiver, &receiver->snapshot, message->size);
    case MESSAGE_FRAME:
        return message->count <= END_FAILED &&
               receive_into(receiver, &receiver->text, message->size);
    case MESSAGE_SIGNAL:
        receiver->signal = (int)message->count;
        return false;
    default:
        return false;
    }
}

/* The recorder reads only the rows that are fresh. */
static bool record_frame(struct receiver *receiver, enum end end, struct error *error)
{
    receiver->end = end;
    receiver->in_step = false;
    bool recorded =
        recorder_add(receiver->recorder, &receiver->frame, &receiver->snapshot, end, error);

    receiver->frame.number++;
    receiver->snapshot.size = 0;
    memset(receiver->rows, 0, receiver->schema->count * sizeof *receiver->rows);
    return recorded;
}

static bool record_crash(struct receiver *receiver, struct error *error)
{
    /* A wait status that is just a signal's number says that the process died of it. */
    char *cause =
        receiver->signal ? describe_wait_status(receiver->signal) : copy_text("its process ended");
    receiver->text.size = 0;
    buffer_print(&receiver->text, "the game crashed in step(): %s", cause);
    free(cause);
    return record_frame(receiver, END_CRASHED, error);
}

/* While the game is paused, what it has sent must still reach the file. */
static bool await_message(struct receiver *receiver, struct error *error)
{
    struct pollfd socket = {.fd = receiver->socket, .events = POLLIN};
    while (poll(&socket, 1, TICK_MILLISECONDS) == 0) {
        if (!recorder_tick(receiver->recorder, error))
            return false;
    }
    return true;
}

static bool record_frames(struct receiver *receiver, struct error *error)
{
    while (receiver->end == END_NONE) {
        struct message message;
        if (!await_message(receiver, error))
            return false;
        if (!receive(receiver, &message))
            return !receiver->in_step || record_crash(receiver, error);
        if (message.kind == MESSAGE_FRAME && !record_frame(receiver, message.count, error))
            return false;
    }
    return true;
}

bool receive_frames(int socket, const struct schema *schema, enum end end,
                    struct recorder *recorder, struct error *error)
{
    struct receiver receiver = {
        .socket = socket,
        .schema = schema,
        .recorder = recorder,
        .tables = allocate(schema->count, sizeof *receiver.tables),
        .rows = allocate(schema->count, sizeof *receiver.rows),
        .end = end,
    };
    receiver.frame = (struct frame){1, receiver.rows};

    bool whole = record_frames(&receiver, error) &&
                 recorder_end(recorder, receiver.end, buffer_text(&receiver.text), error);
    tables_free(receiver.tables, schema->count);
    free(receiver.rows);
    buffer_free(&receiver.snapshot);
    buffer_free(&receiver.text);
    return whole;
}
