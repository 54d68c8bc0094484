#include "replies.h"

/* No payload but a snapshot's is longer than a schema can be. */
#define MAX_PAYLOAD_BYTES (64 << 20)

void replies_reject(struct session *session, struct error *error)
{
    process_kill(&session->link.process);
    session->link.fate = FATE_DEAD;
    error_set(error, VERDICT_CRASHED, "the game wrote over its worker's memory");
}

static bool is_possible(const struct session *session, const struct message *message)
{
    const struct schema *schema = &session->header.schema;
    if (message->kind == MESSAGE_SNAPSHOT)
        return message->size <= MAX_SNAPSHOT_BYTES;
    if (message->kind != MESSAGE_ROWS)
        return message->size <= MAX_PAYLOAD_BYTES;
    if (message->channel >= schema->count || session->arrived[message->channel])
        return false;

    const struct channel *channel = &schema->channels[message->channel];
    return message->count <= channel->max_rows &&
           message->size >= (uint64_t)message->count * channel->row_size &&
           message->size <= MAX_FRAME_BYTES - session->incoming_bytes;
}

static enum reply receive_rows(struct session *session, const struct message *message)
{
    const struct channel *channel = &session->header.schema.channels[message->channel];
    struct table *table = &session->incoming[message->channel];
    size_t size = (size_t)message->count * channel->row_size;
    if (!link_receive(&session->link, &table->data, size) ||
        (message->size > size && !link_receive(&session->link, &table->blob, message->size - size)))
        return REPLY_NONE;

    table->count = message->count;
    struct rows rows = table_rows(table);
    if ((channel->has_bytes || rows.blob_size) && !rows_are_sound(channel, &rows))
        return REPLY_BROKEN;

    session->arrived[message->channel] = true;
    session->incoming_bytes += message->size;
    return REPLY_MESSAGE;
}

static enum reply receive(struct session *session, struct message *message)
{
    bool begun = session->head.size == sizeof *message;
    if (!link_receive(&session->link, &session->head, sizeof *message))
        return REPLY_NONE;

    memcpy(message, session->head.data, sizeof *message);
    if (!is_possible(session, message))
        return REPLY_BROKEN;
    if (message->kind == MESSAGE_ROWS)
        return receive_rows(session, message);

    struct buffer *payload =
        message->kind == MESSAGE_SNAPSHOT ? &session->incoming_snapshot : &session->payload;
    if (!begun)
        payload->size = 0;
    return link_receive(&session->link, payload, message->size) ? REPLY_MESSAGE : REPLY_NONE;
}

enum reply replies_poll(struct session *session, struct message *message, struct error *error)
{
    for (;;) {
        enum reply reply = receive(session, message);
        if (reply == REPLY_BROKEN)
            replies_reject(session, error);
        if (reply == REPLY_NONE && session->link.fate != FATE_ALIVE) {
            link_explain_fate(&session->link, error);
            reply = REPLY_BROKEN;
        }
        if (reply != REPLY_MESSAGE)
            return reply;

        session->head.size = 0;
        if (message->kind != MESSAGE_ROWS && message->kind != MESSAGE_SNAPSHOT)
            return REPLY_MESSAGE;
    }
}

void replies_commit_frame(struct session *session)
{
    const struct schema *schema = &session->header.schema;
    for (uint32_t i = 0; i < schema->count; i++) {
        struct rows *rows = &session->rows[i];
        if (session->arrived[i]) {
            table_swap(&session->current[i], &session->incoming[i]);
            table_clear(&session->incoming[i]);
            *rows = table_rows(&session->current[i]);
        } else if (!schema->channels[i].held) {
            *rows = (struct rows){0};
        }
        rows->fresh = session->arrived[i];
        session->arrived[i] = false;
    }
    session->incoming_bytes = 0;

    struct buffer spent = session->snapshot;
    session->snapshot = session->incoming_snapshot;
    session->incoming_snapshot = spent;
    session->incoming_snapshot.size = 0;
}
