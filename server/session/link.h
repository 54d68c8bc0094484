/* The supervisor's end of the wire, and its watch on the worker. Only link_wait(), link_quit() and
 * link_close() wait. An event loop can do what link_wait() does:
 *
 *     if (link_prepare_to_sleep(link))
 *         wait for link->process.doorbell to be readable, unless it has hung up, or for LINK_TICK;
 *     link_attend(link);
 */
#ifndef SESSION_LINK_H
#define SESSION_LINK_H

#include "process.h"
#include "wire/ring.h"

/* The longest, in seconds, between two checks on a worker that has yet to answer. */
#define LINK_TICK 0.1

enum fate {
    FATE_ALIVE,
    FATE_DEAD,
    FATE_HUNG, /* and killed */
};

struct link {
    struct process process;
    bool has_runner;
    bool hung_up; /* the worker has gone, but its runner may have more to say */
    const atomic_bool *cancelled;
    enum fate fate;

    struct ring requests;
    struct ring replies;
    uint64_t released;    /* the position in `replies` that the worker knows of */
    struct buffer outbox; /* what does not fit in the ring yet */
    size_t outbox_sent;

    /* The worker has hung once it has been silent this long. 0 while no answer is due. */
    double patience;
    double silence;
    double last_look;
    uint64_t last_position;

    /* For a worker under ptrace, whose stops must not be taken for its end; or NULL. It waits in
     * place of link_wait(), if it may, until it lets go of the worker and returns false. */
    bool (*tracer)(void *context, bool may_sleep);
    void *tracer_context;
    struct output_totals printed; /* bytes when it last got on; seconds at the last look */
};

bool link_open(struct link *link, const struct launch *launch, struct error *error);

/* As process_prepare_clone(). */
bool link_prepare_clone(struct link *clone, const struct link *original, struct error *error);

/* Lets the worker have what is queued, as far as there is room. */
void link_flush(struct link *link);

static inline size_t link_backlog(const struct link *link)
{
    return link->outbox.size - link->outbox_sent;
}

void link_send_in_pieces(struct link *link, const void *data, size_t size);

static inline void link_send_bytes(struct link *link, const void *data, size_t size)
{
    if (link_backlog(link) || size > ring_piece(&link->requests))
        link_send_in_pieces(link, data, size);
    else if (size)
        memcpy(ring_take(&link->requests, size), data, size);
}

/* Queues a message's head. Its payload follows with link_send_bytes(), in any pieces. */
static inline void link_send(struct link *link, struct message message)
{
    link_send_bytes(link, &message, sizeof message);
}

/* Adds what has come to the buffer, up to that size in all. True once it has that size. */
bool link_receive(struct link *link, struct buffer *buffer, size_t size);

/* Returns that many bytes in the ring, without a copy, if they have all come in one piece; else
 * NULL. They last until link_release(). The worker can still write to them, so whatever is checked
 * must be copied.
 */
static inline const uint8_t *link_borrow(struct link *link, size_t size)
{
    return size <= ring_piece(&link->replies) ? ring_take(&link->replies, size) : NULL;
}

/* Lets the worker write over what has been received. It must be called whenever that is due. */
void link_release(struct link *link);

static inline bool link_release_is_due(const struct link *link)
{
    return link->replies.position - link->released >= RING_FIRST_BYTES / 4;
}

/* Starts or stops the watch for a hang. */
void link_expect(struct link *link, double patience);

/* Whether the worker is to poll briefly, before it sleeps, whenever it runs out of work. */
static inline void link_hurry(struct link *link, bool hurried)
{
    atomic_store_explicit(&link->process.wire->hurried, hurried, memory_order_relaxed);
}

/* False if there is something to do right now. */
bool link_prepare_to_sleep(struct link *link);

/* Finds out whether the worker has died or hung. What it committed before can still be received. */
void link_attend(struct link *link);

/* Sleeps until there is news, for a tick at most. A signal ends it too. */
void link_wait(struct link *link);

/* What became of a worker that is not alive, as a crash or a hang. */
void link_explain_fate(const struct link *link, struct error *error);

/* Asks the worker to quit, and waits for that. False if it did not do so cleanly. */
bool link_quit(struct link *link, double patience, struct error *error);

/* Kills the worker if it is still there. */
void link_close(struct link *link);

#endif
