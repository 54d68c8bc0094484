#include "mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clock/virtual_clock.h"

enum {
    BATCH_FRAMES = 256,
    BATCH_BYTES = WIRE_REPLY_BYTES / 4,
};

/* The kernel sends SIGKILL when the pipe's other end closes. Unlike PR_SET_PDEATHSIG, this holds
 * with a debugger in between, and whichever of the supervisor's threads started the worker. */
static void die_with_supervisor(void)
{
    fcntl(WIRE_LIFELINE, F_SETOWN, getpid());
    fcntl(WIRE_LIFELINE, F_SETSIG, SIGKILL);
    fcntl(WIRE_LIFELINE, F_SETFL, O_ASYNC);
}

static struct wire *attach_wire(void)
{
    struct stat status;
    int32_t segment;
    if (fstat(WIRE_MEMORY, &status) != 0)
        return MAP_FAILED;
    if (status.st_size == sizeof(struct wire))
        return mmap(NULL, sizeof(struct wire), PROT_READ | PROT_WRITE, MAP_SHARED, WIRE_MEMORY, 0);
    if (status.st_size == sizeof segment && pread(WIRE_MEMORY, &segment, sizeof segment, 0) > 0)
        return shmat(segment, NULL, 0);
    return MAP_FAILED;
}

bool mailbox_open(struct mailbox *mailbox, struct error *error)
{
    struct wire *wire = attach_wire();
    if (wire == MAP_FAILED || wire->version != WIRE_VERSION)
        return fail(error, "this is for retick %s to run, and for no other version", RTK_VERSION);
    if (atomic_load(&wire->activity) != ACTIVITY_STARTING)
        return fail(error, "a session cannot be run twice; leave the debugger, and start anew");

    fcntl(WIRE_MEMORY, F_SETFD, FD_CLOEXEC);
    fcntl(WIRE_DOORBELL, F_SETFD, FD_CLOEXEC);
    fcntl(WIRE_LIFELINE, F_SETFD, FD_CLOEXEC);
    die_with_supervisor();

    *mailbox = (struct mailbox){
        .wire = wire,
        .requests = ring_reader(&wire->requests, wire->request_bytes, WIRE_REQUEST_BYTES),
        .replies = ring_writer(&wire->replies, wire->reply_bytes, WIRE_REPLY_BYTES),
    };
    return true;
}

void mailbox_start_over(struct mailbox *mailbox, char **argv)
{
    for (int file = WIRE_DOORBELL; file <= WIRE_LIFELINE; file++)
        fcntl(file, F_SETFD, 0);
    mailbox_note(mailbox, ACTIVITY_STARTING);
    execv(argv[0], argv);
    mailbox_note(mailbox, ACTIVITY_LOADING);
}

static void announce(struct mailbox *mailbox)
{
    ring_commit(&mailbox->replies);
    ring_commit(&mailbox->requests);
    wire_wake(&mailbox->wire->supervisor_sleeps, WAITS_FOR_MESSAGES, WIRE_DOORBELL);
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

        char rings[64];
        ssize_t got = recv(WIRE_DOORBELL, rings, sizeof rings, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            _Exit(EXIT_FAILURE); /* nobody is left to tell */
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
    if (++mailbox->quiet_frames >= BATCH_FRAMES ||
        mailbox->replies.position - mailbox->announced >= BATCH_BYTES)
        announce(mailbox);
}
