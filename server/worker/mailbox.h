/* The worker's end of the wire. It waits as long as it takes: the worker dies with its supervisor.
 */
#ifndef WORKER_MAILBOX_H
#define WORKER_MAILBOX_H

#include "os/self_copy.h"
#include "wire/ring.h"
#include "wire/spin.h"

struct mailbox {
    struct wire *wire;
    struct ring requests;
    struct ring replies;
    uint64_t announced; /* the position in `replies` at the last wake-up call */
    uint32_t quiet_frames;
    struct spin spin;
    int ends[WIRE_ENDS];
    int clone_ends[WIRE_ENDS]; /* they may come before the message that they are for */
    int clone_end_count;
};

/* Takes over the descriptors that the worker was started with. */
bool mailbox_open(struct mailbox *mailbox, struct error *error);

/* Runs the worker anew in this process, before anything has been sent. It returns if it cannot. */
void mailbox_start_over(struct mailbox *mailbox, char **argv);

/* On MESSAGE_CLONE: copies the process. In the copy, the mailbox is then that of the new wire. */
enum self_copy_result mailbox_clone(struct mailbox *mailbox, struct endowment *endowment,
                                    struct error *error);

void mailbox_read_in_pieces(struct mailbox *mailbox, void *data, size_t size);

static inline void mailbox_read(struct mailbox *mailbox, void *data, size_t size)
{
    if (size <= ring_piece(&mailbox->requests))
        memcpy(data, ring_take(&mailbox->requests, size), size);
    else
        mailbox_read_in_pieces(mailbox, data, size);
}

/* Replaces what is in the buffer. */
static inline void mailbox_read_into(struct mailbox *mailbox, struct buffer *buffer, size_t size)
{
    buffer->size = 0;
    if (size || !buffer->data)
        mailbox_read(mailbox, buffer_extend(buffer, size), size);
}

void mailbox_send(struct mailbox *mailbox, enum message_kind kind, uint32_t count, const void *data,
                  size_t size);
void mailbox_send_rows(struct mailbox *mailbox, const struct channel *channel,
                       const struct rows *rows);

/* What was sent so far will reach the supervisor, even if the worker dies next. */
static inline void mailbox_commit(struct mailbox *mailbox)
{
    ring_commit(&mailbox->replies);
}

/* Commits, and wakes the supervisor once enough has piled up to be worth it. */
void mailbox_end_frame(struct mailbox *mailbox);

/* False if the supervisor has taken that frame back. */
static inline bool mailbox_claim(struct mailbox *mailbox, uint32_t ticket)
{
    return atomic_compare_exchange_strong(&mailbox->wire->ticket, &ticket, ticket + 1);
}

static inline void mailbox_note(struct mailbox *mailbox, enum activity activity)
{
    atomic_store_explicit(&mailbox->wire->activity, activity, memory_order_relaxed);
}

#endif
