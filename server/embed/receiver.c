#include "receiver.h"

#include <poll.h>

#include "session/process.h"
#include "stream.h"

#define TICK_MILLISECONDS 100

struct transcript {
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

static bool receive_into(struct transcript *transcript, struct buffer *buffer, size_t size)
{
    buffer->size = 0;
    return size <= MAX_SNAPSHOT_BYTES &&
           stream_receive(transcript->socket, buffer_extend(buffer, size), size);
}

/* A game on its way down may send anything. */
static bool receive_rows(struct transcript *transcript, const struct message *message)
{
    if (message->channel >= transcript->schema->count)
        return false;

    const struct channel *channel = &transcript->schema->channels[message->channel];
    struct table *table = &transcript->tables[channel->index];
    size_t size = (size_t)message->count * channel->row_size;
    transcript->rows[channel->index].fresh = false;
    if (!rows_message_fits(message, channel, MAX_FRAME_BYTES) ||
        !receive_into(transcript, &table->data, size) ||
        !receive_into(transcript, &table->blob, message->size - size))
        return false;

    table->count = message->count;
    struct rows rows = table_rows(table);
    rows.fresh = rows_are_sound(channel, &rows);
    transcript->rows[channel->index] = rows;
    return rows.fresh;
}

/* False once the stream has ended. */
static bool receive(struct transcript *transcript, struct message *message)
{
    if (!stream_receive(transcript->socket, message, sizeof *message))
        return false;

    switch (message->kind) {
    case MESSAGE_ROWS:
        return receive_rows(transcript, message);
    case MESSAGE_STEP:
        transcript->in_step = true;
        return true;
    case MESSAGE_SNAPSHOT:
        return receive_into(transcript, &transcript->snapshot, message->size);
    case MESSAGE_FRAME:
        return message->count <= END_FAILED &&
               receive_into(transcript, &transcript->text, message->size);
    case MESSAGE_SIGNAL:
        transcript->signal = (int)message->count;
        return false;
    default:
        return false;
    }
}

/* The recorder reads only the rows that are fresh. */
static bool record_frame(struct transcript *transcript, enum end end, struct error *error)
{
    transcript->end = end;
    transcript->in_step = false;
    bool recorded =
        recorder_add(transcript->recorder, &transcript->frame, &transcript->snapshot, end, error);

    transcript->frame.number++;
    transcript->snapshot.size = 0;
    memset(transcript->rows, 0, transcript->schema->count * sizeof *transcript->rows);
    return recorded;
}

static bool record_crash(struct transcript *transcript, struct error *error)
{
    /* A wait status that is just a signal's number says that the process died of it. */
    char *cause = transcript->signal
                      ? process_describe_end(&(struct process){.status = transcript->signal})
                      : copy_text("its process ended");
    transcript->text.size = 0;
    buffer_print(&transcript->text, "the game crashed in step(): %s", cause);
    free(cause);
    return record_frame(transcript, END_CRASHED, error);
}

/* While the game is paused, what it has sent must still reach the file. */
static bool await_message(struct transcript *transcript, struct error *error)
{
    struct pollfd socket = {.fd = transcript->socket, .events = POLLIN};
    while (poll(&socket, 1, TICK_MILLISECONDS) == 0) {
        if (!recorder_tick(transcript->recorder, error))
            return false;
    }
    return true;
}

static bool record_frames(struct transcript *transcript, struct error *error)
{
    while (transcript->end == END_NONE) {
        struct message message;
        if (!await_message(transcript, error))
            return false;
        if (!receive(transcript, &message))
            return !transcript->in_step || record_crash(transcript, error);
        if (message.kind == MESSAGE_FRAME && !record_frame(transcript, message.count, error))
            return false;
    }
    return true;
}

bool transcribe(int socket, const struct schema *schema, enum end end, struct recorder *recorder,
                struct error *error)
{
    struct transcript transcript = {
        .socket = socket,
        .schema = schema,
        .recorder = recorder,
        .tables = allocate(schema->count, sizeof *transcript.tables),
        .rows = allocate(schema->count, sizeof *transcript.rows),
        .end = end,
    };
    transcript.frame = (struct frame){1, transcript.rows};

    bool whole = record_frames(&transcript, error) &&
                 recorder_end(recorder, transcript.end, buffer_text(&transcript.text), error);
    tables_free(transcript.tables, schema->count);
    free(transcript.rows);
    buffer_free(&transcript.snapshot);
    buffer_free(&transcript.text);
    return whole;
}
