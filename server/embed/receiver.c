#include "receiver.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "os/processes.h"
#include "wire/frame_codec.h"

enum {
    TICK_MILLISECONDS = 100,
    BLOCK_BYTES = 256 * 1024,
};

struct receiver {
    int socket;
    struct recorder *recorder;
    struct buffer unread; /* from the start of the frame that is coming in */
    struct frame_reader reader;
    uint64_t frame; /* the last that was recorded */
    enum end end;
    char *failure;
};

static bool record_frame(struct receiver *receiver, enum end end, struct error *error)
{
    struct frame frame = {++receiver->frame, receiver->reader.rows};
    receiver->end = end;
    return recorder_add(receiver->recorder, &frame, &receiver->reader.snapshot, end, error);
}

static bool record_crash(struct receiver *receiver, struct error *error)
{
    /* A wait status that is just a signal's number says that the process died of it. */
    const struct frame_reader *reader = &receiver->reader;
    char *cause =
        reader->signal ? describe_wait_status(reader->signal) : copy_text("its process ended");
    receiver->failure =
        format_text("the game crashed %s: %s", activity_place(reader->activity), cause);
    free(cause);
    return record_frame(receiver, END_CRASHED, error);
}

/* While the game is paused, what it has sent must still reach the file. */
static bool await_bytes(struct receiver *receiver, struct error *error)
{
    struct pollfd socket = {.fd = receiver->socket, .events = POLLIN};
    while (poll(&socket, 1, TICK_MILLISECONDS) == 0) {
        if (!recorder_tick(receiver->recorder, error))
            return false;
    }
    return true;
}

/* False once the stream has ended. */
static bool receive_bytes(struct receiver *receiver)
{
    struct buffer *unread = &receiver->unread;
    buffer_reserve(unread, BLOCK_BYTES);
    ssize_t got = recv(receiver->socket, unread->data + unread->size, BLOCK_BYTES, 0);
    unread->size += got > 0 ? (size_t)got : 0;
    return got > 0 || (got < 0 && errno == EINTR);
}

static bool record_frames(struct receiver *receiver, struct error *error)
{
    struct frame_reader *reader = &receiver->reader;
    struct buffer *unread = &receiver->unread;
    while (receiver->end == END_NONE) {
        if (!await_bytes(receiver, error))
            return false;

        bool more = receive_bytes(receiver);
        struct payload payload = {unread->data, unread->size, false};
        enum frame_reading reading = FRAME_WHOLE;
        while (receiver->end == END_NONE &&
               (reading = frame_read(reader, &payload)) == FRAME_WHOLE) {
            if (reader->end != END_NONE)
                receiver->failure =
                    copy_span((const char *)reader->failure.data, reader->failure.size);
            if (!record_frame(receiver, reader->end, error))
                return false;
        }

        /* A game on its way down may send anything. */
        if (receiver->end == END_NONE && (!more || reading == FRAME_GARBLED))
            return reader->activity == ACTIVITY_STARTING || record_crash(receiver, error);
        if (payload.left < unread->size)
            memmove(unread->data, payload.at, payload.left);
        unread->size = payload.left;
    }
    return true;
}

bool receive_frames(int socket, const struct schema *schema, enum end end,
                    struct recorder *recorder, struct error *error)
{
    struct receiver receiver = {.socket = socket, .recorder = recorder, .end = end};
    frame_reader_open(&receiver.reader, schema);
    bool whole =
        record_frames(&receiver, error) &&
        recorder_end(recorder, receiver.end, receiver.failure ? receiver.failure : "", error);
    frame_reader_close(&receiver.reader);
    buffer_free(&receiver.unread);
    free(receiver.failure);
    return whole;
}
