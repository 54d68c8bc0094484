#include "link.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "core/float_text.h"
#include "os/clock.h"

/* A longer gap between two looks means that we were suspended, and the worker with us. */
#define LONGEST_COUNTED_GAP 1.0

/* A game that prints more than this without getting on is in a loop, however slow stderr is. */
#define MOST_EXCUSED_BYTES (4 << 20)

#define RUNNER_POLL_MILLISECONDS 2

static void open_rings(struct link *link)
{
    struct wire *wire = link->process.wire;
    link->requests = ring_writer(&wire->requests, wire->request_bytes, WIRE_REQUEST_BYTES);
    link->replies = ring_reader(&wire->replies, wire->reply_bytes, reply_room(wire));
}

bool link_open(struct link *link, const struct launch *launch, struct error *error)
{
    *link = (struct link){.has_runner = launch->runner != NULL, .cancelled = launch->cancelled};
    if (!process_start(&link->process, launch, error))
        return false;
    open_rings(link);
    return true;
}

bool link_prepare_clone(struct link *clone, const struct link *original, struct error *error)
{
    *clone = (struct link){.cancelled = original->cancelled};
    if (!process_prepare_clone(&clone->process, &original->process, error))
        return false;
    open_rings(clone);
    return true;
}

void link_send_in_pieces(struct link *link, const void *data, size_t size)
{
    size_t written = link_backlog(link) ? 0 : ring_write(&link->requests, data, size);
    if (written < size)
        buffer_add(&link->outbox, (const uint8_t *)data + written, size - written);
}

void link_flush(struct link *link)
{
    if (link_backlog(link))
        link->outbox_sent +=
            ring_write(&link->requests, link->outbox.data + link->outbox_sent, link_backlog(link));
    if (link->outbox_sent && !link_backlog(link)) {
        buffer_free(&link->outbox);
        link->outbox_sent = 0;
    }

    if (atomic_load_explicit(link->requests.own, memory_order_relaxed) != link->requests.position) {
        ring_commit(&link->requests);
        wire_wake(&link->process.wire->worker_sleeps, WAITS_FOR_MESSAGES, link->process.doorbell);
    }
}

void link_release(struct link *link)
{
    link->released = link->replies.position;
    ring_commit(&link->replies);
    wire_wake(&link->process.wire->worker_sleeps, WAITS_FOR_ROOM, link->process.doorbell);
}

bool link_receive(struct link *link, struct buffer *buffer, size_t size)
{
    /* The buffer grows by what has really come, not by what was announced. */
    struct ring *ring = &link->replies;
    while (buffer->size < size && (ring->usable || ring_look(ring))) {
        const uint8_t *at = ring_next(ring);
        buffer_add(buffer, at, ring_claim(ring, size - buffer->size));
    }
    return buffer->size >= size;
}

void link_expect(struct link *link, double patience)
{
    link->patience = patience;
    link->silence = 0;
    link->last_look = clock_seconds();
    link->printed = output_totals(link->process.output);
}

bool link_prepare_to_sleep(struct link *link)
{
    link_flush(link);
    atomic_store(&link->process.wire->supervisor_sleeps, WAITS_FOR_MESSAGES);
    bool can_send = link_backlog(link) && ring_look(&link->requests) > 0;
    return ring_look(&link->replies) == 0 && !can_send && link->fate == FATE_ALIVE;
}

/* False once the worker's end has closed. */
static bool empty_doorbell(const struct link *link)
{
    char rings[64];
    ssize_t got = recv(link->process.doorbell, rings, sizeof rings, MSG_DONTWAIT);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

/* For how long the worker has neither read nor written, less the time that stderr held it up. */
static double measure_silence(struct link *link)
{
    double now = clock_seconds();
    double gap = now - link->last_look;
    uint64_t position =
        link->replies.position + ring_look(&link->replies) + atomic_load(link->requests.other);

    struct output_totals printed = output_totals(link->process.output);
    double excused = printed.bytes - link->printed.bytes < MOST_EXCUSED_BYTES
                         ? printed.seconds - link->printed.seconds
                         : 0;
    link->printed.seconds = printed.seconds;

    if (position != link->last_position || link->replies.usable > 0) {
        link->silence = 0;
        link->printed.bytes = printed.bytes;
    } else if (gap > excused) {
        link->silence += gap < LONGEST_COUNTED_GAP ? gap - excused : LINK_TICK;
    }
    link->last_look = now;
    link->last_position = position;
    return link->silence;
}

void link_attend(struct link *link)
{
    atomic_store_explicit(&link->process.wire->supervisor_sleeps, AWAKE, memory_order_relaxed);
    if (link->fate != FATE_ALIVE)
        return;

    link->hung_up = !empty_doorbell(link);
    double silence = measure_silence(link);
    if (link->hung_up && !link->has_runner)
        process_end_after_hang_up(&link->process);
    else if (link->cancelled && *link->cancelled)
        process_kill(&link->process);

    /* A child of the game's may keep the socket open, so silence is a reason to look too. */
    bool suspect = link->hung_up || silence >= LINK_TICK;
    if (!link->process.id || (suspect && process_has_ended(&link->process))) {
        link->fate = FATE_DEAD;
    } else if (!link->hung_up && link->patience > 0 && silence >= link->patience) {
        process_kill(&link->process);
        link->fate = FATE_HUNG;
    }
}

void link_wait(struct link *link)
{
    struct pollfd doorbell = {.fd = link->process.doorbell, .events = POLLIN};
    bool sleeps = link_prepare_to_sleep(link);
    if (link->tracer && link->tracer(link->tracer_context, sleeps)) {
        empty_doorbell(link);
        return;
    }
    if (sleeps && link->hung_up)
        poll(NULL, 0, RUNNER_POLL_MILLISECONDS);
    else if (sleeps)
        poll(&doorbell, 1, (int)(LINK_TICK * 1000));
    link_attend(link);
}

void link_explain_fate(const struct link *link, struct error *error)
{
    assert(link->fate != FATE_ALIVE);
    uint32_t activity = atomic_load(&link->process.wire->activity);
    const char *place = activity_place(activity);
    char *end = process_describe_end(&link->process);

    if (activity == ACTIVITY_STARTING)
        error_set(error, VERDICT_ERROR, "the worker did not start: %s", end);
    else if (link->fate == FATE_HUNG)
        error_set(error, VERDICT_HUNG, "the game hung %s: no answer for %s s", place,
                  float_text(link->patience, true).text);
    else
        error_set(error, VERDICT_CRASHED, "the game crashed %s: %s", place, end);
    if (process_module_was_overwritten(&link->process))
        error_append(error,
                     "; but its module was overwritten as it ran, which cp does and mv does not");
    output_explain(link->process.output, error);
    free(end);
}

bool link_quit(struct link *link, double patience, struct error *error)
{
    link_send(link, (struct message){.kind = MESSAGE_QUIT});
    link_expect(link, patience);

    struct buffer unwanted = {0};
    while (link->fate == FATE_ALIVE) {
        unwanted.size = 0;
        bool more = link_receive(link, &unwanted, RING_FIRST_BYTES / 4);
        link_release(link);
        if (!more)
            link_wait(link);
    }
    buffer_free(&unwanted);

    if (link->fate == FATE_DEAD && link->process.status == 0)
        return true;
    link_explain_fate(link, error);
    return false;
}

void link_close(struct link *link)
{
    process_close(&link->process);
    buffer_free(&link->outbox);
}
