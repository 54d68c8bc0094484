#include "mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "clock/virtual_clock.h"
#include "os/channels.h"
#include "os/processes.h"
#include "os/shared_memory.h"
#include "seclusion.h"

_Static_assert(WIRE_ENDS == MOST_PASSED_FILES, "a clone's ends come in one message");

#define NO_ENDS_YET (-1)

enum {
    REQUEST_PREFETCH_BYTES = 512,
    BATCH_FRAMES = 256,
};

/* The ends are in the keeping of seclusion.c. */
static void take_over(struct mailbox *mailbox, struct wire *wire, const int ends[WIRE_ENDS])
{
    struct mailbox fresh = {
        .wire = wire,
        .requests = ring_reader(&wire->requests, wire->request_bytes, WIRE_REQUEST_BYTES),
        .replies = ring_writer(&wire->replies, wire->reply_bytes, reply_room(wire)),
        .clone_end_count = NO_ENDS_YET,
    };
    memcpy(fresh.ends, ends, sizeof fresh.ends);
    *mailbox = fresh;
    die_with_pipe(mailbox->ends[END_LIFELINE]);
}

bool mailbox_open(struct mailbox *mailbox, struct error *error)
{
    struct wire *wire = shared_memory_attach(FIRST_END + END_MEMORY, sizeof *wire, NULL);
    if (!wire || wire->version != WIRE_VERSION)
        return fail(error, "this is for retick %s to run, and for no other version", RTK_VERSION);
    if (atomic_load(&wire->activity) != ACTIVITY_STARTING)
        return fail(error, "a session cannot be run twice; leave the debugger, and start anew");

    int ends[WIRE_ENDS] = {0};
    for (int i = 0; i < END_OUTPUT; i++)
        ends[i] = seclusion_keep(FIRST_END + i);
    take_over(mailbox, wire, ends);
    return true;
}

void mailbox_start_over(struct mailbox *mailbox, char **argv)
{
    for (int i = 0; i < END_OUTPUT; i++) {
        dup2(mailbox->ends[i], FIRST_END + i);
        fcntl(FIRST_END + i, F_SETFD, 0);
    }
    mailbox_note(mailbox, ACTIVITY_STARTING);
    execv(argv[0], argv);
    mailbox_note(mailbox, ACTIVITY_LOADING);
}

static void sleep_at_doorbell(struct mailbox *mailbox)
{
    if (socket_await(mailbox->ends[END_DOORBELL], mailbox->clone_ends, &mailbox->clone_end_count))
        return;

    /* Either nobody is left to tell, or the game has closed it by a direct system call. */
    mailbox->wire->lost_doorbell = true;
    _Exit(EXIT_FAILURE);
}

enum self_copy_result mailbox_clone(struct mailbox *mailbox, struct endowment *endowment,
                                    struct error *error)
{
    while (mailbox->clone_end_count == NO_ENDS_YET)
        sleep_at_doorbell(mailbox);

    int ends[WIRE_ENDS] = {0};
    int count = mailbox->clone_end_count;
    for (int i = 0; i < count; i++)
        ends[i] = seclusion_keep(mailbox->clone_ends[i]);
    mailbox->clone_end_count = NO_ENDS_YET;

    enum self_copy_result result = COPY_REFUSED;
    struct self_copy request = {endowment, seclusion_keeps, ends[END_OUTPUT],
                                &mailbox->wire->clone_id};
    seclusion_set_cloning(true);
    if (count == WIRE_ENDS)
        result = self_copy(&request, error);
    else
        error_set(error, VERDICT_ERROR, "%s", strerror(EMFILE));
    seclusion_set_cloning(false);

    for (int i = 0; i < count; i++)
        seclusion_close(result == IN_COPY && i != END_OUTPUT ? mailbox->ends[i] : ends[i]);
    if (result != IN_COPY)
        return result;

    /* At the same address, so that every pointer to the wire stays good. */
    if (!shared_memory_attach(ends[END_MEMORY], sizeof(struct wire), mailbox->wire))
        _Exit(EXIT_FAILURE);
    take_over(mailbox, mailbox->wire, ends);
    return IN_COPY;
}

static void announce(struct mailbox *mailbox)
{
    ring_commit(&mailbox->replies);
    ring_commit(&mailbox->requests);
    wire_wake(&mailbox->wire->supervisor_sleeps, WAITS_FOR_MESSAGES, mailbox->ends[END_DOORBELL]);
    mailbox->announced = mailbox->replies.position;
    mailbox->quiet_frames = 0;
}

static void wait_for(struct mailbox *mailbox, struct ring *ring, enum sleeper reason)
{
    announce(mailbox);
    if (atomic_load_explicit(&mailbox->wire->hurried, memory_order_relaxed)) {
        virtual_clock_bypass(true);
        for (spin_start(&mailbox->spin); ring_look(ring) == 0 && spin_on(&mailbox->spin);)
            continue;
        virtual_clock_bypass(false);
    }

    while (ring_look(ring) == 0) {
        atomic_store(&mailbox->wire->worker_sleeps, reason);
        if (ring_look(ring) > 0)
            break;
        sleep_at_doorbell(mailbox);
    }
    atomic_store_explicit(&mailbox->wire->worker_sleeps, AWAKE, memory_order_relaxed);
}

void mailbox_read_in_pieces(struct mailbox *mailbox, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        done += ring_read(&mailbox->requests, (uint8_t *)data + done, size - done);
        if (done < size)
            wait_for(mailbox, &mailbox->requests, WAITS_FOR_MESSAGES);
    }
}

static void write_all(struct mailbox *mailbox, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        done += ring_write(&mailbox->replies, (const uint8_t *)data + done, size - done);
        if (done < size)
            wait_for(mailbox, &mailbox->replies, WAITS_FOR_ROOM);
    }
}

static inline void write_message(struct mailbox *mailbox, struct message message, const void *data,
                                 size_t size)
{
    if (sizeof message + size > ring_piece(&mailbox->replies)) {
        write_all(mailbox, &message, sizeof message);
        write_all(mailbox, data, size);
        return;
    }

    uint8_t *at = ring_take(&mailbox->replies, sizeof message + size);
    memcpy(at, &message, sizeof message);
    if (size)
        memcpy(at + sizeof message, data, size);
}

void mailbox_send(struct mailbox *mailbox, enum message_kind kind, uint32_t count, const void *data,
                  size_t size)
{
    write_message(mailbox, (struct message){.kind = kind, .count = count, .size = size}, data,
                  size);
}

void mailbox_send_rows(struct mailbox *mailbox, const struct channel *channel,
                       const struct rows *rows)
{
    write_message(mailbox, rows_message(channel, rows), rows->data, rows_size(channel, rows));
    if (rows->blob_size)
        write_all(mailbox, rows->blob, rows->blob_size);
}

void mailbox_end_frame(struct mailbox *mailbox)
{
    mailbox_commit(mailbox);
    ring_prefetch(&mailbox->replies, PREFETCH_BYTES, true);
    ring_prefetch(&mailbox->requests, REQUEST_PREFETCH_BYTES, false);
    if (++mailbox->quiet_frames >= BATCH_FRAMES ||
        mailbox->replies.position - mailbox->announced >= mailbox->replies.size / 4)
        announce(mailbox);
}
