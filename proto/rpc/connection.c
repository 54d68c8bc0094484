#include "connection.h"

#include <errno.h>
#include <unistd.h>

#include "address.h"
#include "core/memory.h"

enum {
    READ_BYTES = 64 * 1024,
    MAX_MESSAGE_BYTES = 2 * RPC_MAX_RESULT_BYTES,
};

struct connection {
    int socket;
    struct buffer input;
    size_t taken;
    msgpack_zone *zone;
    msgpack_object object;
};

struct connection *connection_open(const char *path, struct error *error)
{
    struct sockaddr_un address;
    if (!address_find(&address, path, error))
        return NULL;

    int socket = address_connect(&address, 0);
    if (socket < 0) {
        error_set(error, VERDICT_ERROR, "no daemon answers at %s: %s; start one with retickd",
                  address.sun_path, strerror(errno));
        return NULL;
    }

    struct connection *connection = allocate(1, sizeof *connection);
    connection->socket = socket;
    connection->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    buffer_reserve(&connection->input, READ_BYTES);
    return connection;
}

void connection_close(struct connection *connection)
{
    if (!connection)
        return;

    close(connection->socket);
    buffer_free(&connection->input);
    msgpack_zone_free(connection->zone);
    free(connection);
}

bool connection_send(struct connection *connection, const struct buffer *bytes, struct error *error)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t sent =
            send(connection->socket, bytes->data + done, bytes->size - done, MSG_NOSIGNAL);

        /* A daemon that has hung up may have left its reason for us to receive. */
        if (sent < 0 && (errno == EPIPE || errno == ECONNRESET))
            break;
        if (sent < 0 && errno != EINTR)
            return fail(error, "cannot write to the daemon: %s", strerror(errno));
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool read_more(struct connection *connection, struct error *error)
{
    struct buffer *input = &connection->input;
    input->size -= connection->taken;
    memmove(input->data, input->data + connection->taken, input->size);
    connection->taken = 0;

    buffer_reserve(input, READ_BYTES);
    ssize_t got =
        read(connection->socket, input->data + input->size, input->capacity - input->size);
    if (got == 0)
        return fail(error, "the daemon has closed the connection");
    if (got < 0 && errno != EINTR)
        return fail(error, "cannot read from the daemon: %s", strerror(errno));
    input->size += got > 0 ? (size_t)got : 0;
    return true;
}

bool connection_receive(struct connection *connection, struct rpc_message *message,
                        struct error *error)
{
    struct unpack_limits limits = {MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES};
    struct buffer *input = &connection->input;
    size_t length;
    enum measure measure;
    while ((measure = unpack_measure(input->data + connection->taken,
                                     input->size - connection->taken, limits, &length)) ==
           MEASURE_INCOMPLETE) {
        if (!read_more(connection, error))
            return false;
    }

    msgpack_zone_clear(connection->zone);
    if (measure != MEASURE_WHOLE || !unpack_measured(input->data + connection->taken, length,
                                                     connection->zone, &connection->object))
        return fail(error, "what answers at the socket does not speak msgpack");
    connection->taken += length;
    return rpc_read(message, &connection->object, error);
}
