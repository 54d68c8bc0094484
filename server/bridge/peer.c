#include "peer.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/bounds.h"
#include "pack/unpack.h"

enum {
    MAX_MESSAGE_BYTES = MAX_SNAPSHOT_BYTES + (1 << 20),
    MAX_MESSAGE_VALUES = 1 << 23,
    READ_BYTES = 64 * 1024,
    PARTING_WAITS = 20,
};

struct map peer_begin(struct peer *peer, const char *call)
{
    peer->request.size = 0;
    buffer_extend(&peer->request, sizeof(uint32_t));
    struct map map = map_begin(&peer->request);
    map_text(map, "call", call);
    return map;
}

/* For the result of a send() or a recv(). */
static bool may_go_on(const struct peer *peer, ssize_t moved, struct error *error)
{
    bool timed_out = moved < 0 && (errno == EAGAIN || errno == EINTR);
    return moved > 0 || (peer->is_there(!timed_out) && timed_out) ||
           fail(error, "the program has closed its descriptor");
}

bool peer_send(struct peer *peer, struct error *error)
{
    struct buffer *request = &peer->request;
    if (request->size > UINT32_MAX)
        return fail(error, "a program can be given at most 4 GiB of files");

    uint32_t size = (uint32_t)(request->size - sizeof size);
    memcpy(request->data, &size, sizeof size);
    for (size_t sent = 0; sent < request->size;) {
        ssize_t moved =
            send(peer->socket, request->data + sent, request->size - sent, MSG_NOSIGNAL);
        if (!may_go_on(peer, moved, error))
            return false;
        sent += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

/* The buffer grows as bytes come, and not by what the program says that it will send. */
static bool receive_bytes(struct peer *peer, size_t size, struct error *error)
{
    struct buffer *received = &peer->received;
    for (received->size = 0; received->size < size;) {
        size_t wanted = size - received->size < READ_BYTES ? size - received->size : READ_BYTES;
        buffer_reserve(received, wanted);
        ssize_t moved = recv(peer->socket, received->data + received->size, wanted, 0);
        if (!may_go_on(peer, moved, error))
            return false;
        received->size += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

bool peer_receive(struct peer *peer, msgpack_object *message, struct error *error)
{
    uint32_t size;
    if (!receive_bytes(peer, sizeof size, error))
        return false;

    memcpy(&size, peer->received.data, sizeof size);
    if (size == 0 || size > MAX_MESSAGE_BYTES)
        return fail(error,
                    "the program announced a message of %u bytes; each begins with its size as a "
                    "little-endian u32, from 1 to %d MiB",
                    size, MAX_MESSAGE_BYTES >> 20);
    if (!receive_bytes(peer, size, error))
        return false;

    size_t length = 0;
    struct unpack_limits limits = {MAX_MESSAGE_BYTES, MAX_MESSAGE_VALUES};
    enum measure measure = unpack_measure(peer->received.data, size, limits, &length);
    if (measure == MEASURE_TOO_LARGE)
        return fail(error, "the program sent more than %d values in a message; pack its rows",
                    MAX_MESSAGE_VALUES);
    if (measure != MEASURE_WHOLE || length != size)
        return fail(error, "the program sent %u bytes that are not one msgpack value", size);

    if (peer->zone)
        msgpack_zone_clear(peer->zone);
    else
        peer->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    return (peer->zone && unpack_measured(peer->received.data, size, peer->zone, message)) ||
           fail(error, "out of memory");
}

void peer_close(struct peer *peer)
{
    char ignored;
    shutdown(peer->socket, SHUT_WR);
    for (int waits = 0; !peer->broken && waits < PARTING_WAITS; waits++) {
        if (recv(peer->socket, &ignored, 1, 0) == 0)
            break;
    }

    close(peer->socket);
    buffer_free(&peer->request);
    buffer_free(&peer->received);
    msgpack_zone_free(peer->zone);
}
