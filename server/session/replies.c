#include "replies.h"

#include <assert.h>

/* No payload but a snapshot's is longer than a schema can be. */
#define MAX_PAYLOAD_BYTES (64 << 20)

/* Most rows are never copied: they are borrowed from the link, and done with before it is released.
 * The others are in these tables. */
struct inbox {
    struct rows arrived; /* for the next frame, if fresh */
    struct table incoming;
    struct table current;
};

void replies_open(struct session *session)
{
    assert(!session->inboxes && session->header.schema.count > 0);
    session->rows = allocate(session->header.schema.count, sizeof *session->rows);
    session->inboxes = allocate(session->header.schema.count, sizeof *session->inboxes);
    session->frame.channels = session->rows;
}

void replies_close(struct session *session)
{
    for (uint32_t i = 0; session->inboxes && i < session->header.schema.count; i++) {
        table_free(&session->inboxes[i].incoming);
        table_free(&session->inboxes[i].current);
    }
    free(session->inboxes);
    free(session->rows);
    session->inboxes = NULL;
    session->rows = NULL;
}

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
    if (!session->inboxes || message->channel >= schema->count ||
        session->inboxes[message->channel].arrived.fresh)
        return false;

    return rows_message_fits(message, &schema->channels[message->channel],
                             MAX_FRAME_BYTES - session->incoming_bytes);
}

static enum reply copy_rows(struct link *link, const struct message *message,
                            const struct channel *channel, struct inbox *inbox)
{
    struct table *table = &inbox->incoming;
    size_t size = (size_t)message->count * channel->row_size;
    if (!link_receive(link, &table->data, size) ||
        !link_receive(link, &table->blob, message->size - size))
        return REPLY_NONE;

    table->count = message->count;
    struct rows rows = table_rows(table);
    if (!rows_are_sound(channel, &rows))
        return REPLY_BROKEN;
    inbox->arrived = rows;
    return REPLY_MESSAGE;
}

static enum reply receive_rows(struct session *session, const struct message *message)
{
    const struct channel *channel = &session->header.schema.channels[message->channel];
    struct inbox *inbox = &session->inboxes[message->channel];

    /* A bytes field says where to read, so it must not change once it has been checked. */
    bool plain = !channel->has_bytes && message->size == (size_t)message->count * channel->row_size;
    const uint8_t *data =
        plain && inbox->incoming.data.size == 0 ? link_borrow(&session->link, message->size) : NULL;

    enum reply reply = REPLY_MESSAGE;
    if (data)
        inbox->arrived = (struct rows){.data = data, .count = message->count};
    else
        reply = copy_rows(&session->link, message, channel, inbox);

    if (reply == REPLY_MESSAGE) {
        inbox->arrived.fresh = true;
        session->incoming_bytes += message->size;
    }
    return reply;
}

static bool receive_head(struct session *session)
{
    struct buffer *partial = &session->partial_head;
    const uint8_t *head = partial->size ? NULL : link_borrow(&session->link, sizeof session->head);
    if (!head && !link_receive(&session->link, partial, sizeof session->head))
        return false;

    memcpy(&session->head, head ? head : partial->data, sizeof session->head);
    partial->size = 0;
    return true;
}

static enum reply receive(struct session *session)
{
    bool begun = session->has_head;
    if (!begun && !receive_head(session))
        return REPLY_NONE;

    const struct message *message = &session->head;
    session->has_head = true;
    if (!is_possible(session, message))
        return REPLY_BROKEN;
    if (message->kind == MESSAGE_ROWS)
        return receive_rows(session, message);

    struct buffer *payload =
        message->kind == MESSAGE_SNAPSHOT ? &session->incoming_snapshot : &session->payload;
    if (!begun)
        payload->size = 0;
    return message->size == 0 || link_receive(&session->link, payload, message->size)
               ? REPLY_MESSAGE
               : REPLY_NONE;
}

static void keep_rows(struct rows *rows, const struct channel *channel, struct table *table)
{
    if (rows->count > 0 && rows->data != table->data.data) {
        table_set(table, channel, rows);
        rows->data = table->data.data;
    }
}

static void release(struct session *session)
{
    for (uint32_t i = 0; session->inboxes && i < session->header.schema.count; i++) {
        const struct channel *channel = &session->header.schema.channels[i];
        struct inbox *inbox = &session->inboxes[i];
        keep_rows(&session->rows[i], channel, &inbox->current);
        if (inbox->arrived.fresh)
            keep_rows(&inbox->arrived, channel, &inbox->incoming);
    }
    link_release(&session->link);
}

enum reply replies_poll(struct session *session, struct message *message, struct error *error)
{
    ring_prefetch(&session->link.replies, PREFETCH_BYTES, false);
    for (;;) {
        enum reply reply = receive(session);
        if (link_release_is_due(&session->link))
            release(session);
        if (reply == REPLY_BROKEN)
            replies_reject(session, error);
        if (reply == REPLY_NONE && session->link.fate != FATE_ALIVE) {
            link_explain_fate(&session->link, error);
            reply = REPLY_BROKEN;
        }
        if (reply != REPLY_MESSAGE)
            return reply;

        session->has_head = false;
        if (session->head.kind != MESSAGE_ROWS && session->head.kind != MESSAGE_SNAPSHOT) {
            *message = session->head;
            return REPLY_MESSAGE;
        }
    }
}

void replies_set_frame(struct session *session, const struct frame *frame)
{
    for (uint32_t i = 0; i < session->header.schema.count; i++) {
        struct table *table = &session->inboxes[i].current;
        table_set(table, &session->header.schema.channels[i], &frame->channels[i]);
        session->rows[i] = table_rows(table);
    }
}

void replies_commit_frame(struct session *session)
{
    const struct channel *channels = session->header.schema.channels;
    struct rows *rows = session->rows;
    struct inbox *inbox = session->inboxes;
    for (uint32_t i = 0, count = session->header.schema.count; i < count; i++, rows++, inbox++) {
        if (!inbox->arrived.fresh) {
            if (rows->fresh && !channels[i].held)
                *rows = (struct rows){0};
            rows->fresh = false;
            continue;
        }

        *rows = inbox->arrived;
        inbox->arrived.fresh = false;
        if (inbox->incoming.count > 0) {
            table_swap(&inbox->current, &inbox->incoming);
            table_clear(&inbox->incoming);
        }
    }
    session->incoming_bytes = 0;

    struct buffer spent = session->snapshot;
    session->snapshot = session->incoming_snapshot;
    session->incoming_snapshot = spent;
    session->incoming_snapshot.size = 0;
}
