#include "client.h"

#include <assert.h>
#include <inttypes.h>

#include "memory_guard.h"
#include "os/clock.h"
#include "request.h"
#include "simulation.h"

/* As more output waits for a client, it loses notifications, and then its requests wait. */
enum {
    BEHIND_BYTES = 1 << 20,
    CONGESTED_BYTES = 8 << 20,
};

/* Reading from a client also stops while this much of what it asked is unanswered. */
enum {
    MOST_PENDING_REQUESTS = 4096,
    MOST_PENDING_BYTES = 32 << 20,
};

/* An empty buffer that is larger than this is freed. */
#define KEPT_BYTES (256 * 1024)

enum client_state {
    CLIENT_OPEN,
    CLIENT_SILENT,  /* nothing more will be read, but it still gets its answers */
    CLIENT_DROPPED, /* its handle is closing */
    CLIENT_GONE,
};

struct client {
    TAILQ_ENTRY(client) link;
    TAILQ_ENTRY(client) touched_link;
    struct daemon *daemon;
    enum client_state state;
    bool touched;
    bool reading;
    bool answered; /* since it was last written to */

    uv_pipe_t pipe;
    uv_idle_t waker; /* gives it its next turn */
    struct buffer input;
    bool input_waits; /* it may hold whole messages, which had to be left for later */
    struct buffer output;
    size_t writing_bytes; /* that libuv has yet to write */
    bool was_congested;

    size_t pending_requests;
    size_t pending_bytes;
    uint64_t last_answer; /* by the daemon's count of them */
};

struct outgoing {
    uv_write_t write;
    struct buffer bytes;
};

static uv_stream_t *stream_of(struct client *client)
{
    return (uv_stream_t *)&client->pipe;
}

static size_t queued_bytes(const struct client *client)
{
    return client->output.size + client->writing_bytes;
}

static void empty(struct buffer *buffer)
{
    buffer->size = 0;
    if (buffer->capacity > KEPT_BYTES)
        buffer_free(buffer);
}

static void free_if_unused(struct client *client)
{
    if (client->state == CLIENT_GONE && client->pending_requests == 0)
        free(client);
}

static void wake_simulations(struct daemon *daemon)
{
    struct simulation *simulation;
    TAILQ_FOREACH(simulation, &daemon->simulations, link)
    {
        if (queue_first(&simulation->queue))
            simulation_wake(simulation);
    }
}

static void on_waker_closed(uv_handle_t *handle)
{
    struct client *client = handle->data;
    client->state = CLIENT_GONE;
    free_if_unused(client);
}

static void on_pipe_closed(uv_handle_t *handle)
{
    struct client *client = handle->data;
    struct simulation *simulation;
    TAILQ_FOREACH(simulation, &client->daemon->simulations, link)
    subscriptions_remove(&simulation->subscriptions, client);

    buffer_free(&client->input);
    buffer_free(&client->output);
    if (client->pending_requests > 0)
        wake_simulations(client->daemon);
    uv_close((uv_handle_t *)&client->waker, on_waker_closed);
}

static void drop(struct client *client)
{
    struct daemon *daemon = client->daemon;
    if (client->state >= CLIENT_DROPPED)
        return;

    client->state = CLIENT_DROPPED;
    if (client->touched)
        TAILQ_REMOVE(&daemon->touched_clients, client, touched_link);
    TAILQ_REMOVE(&daemon->clients, client, link);
    daemon->client_count--;
    uv_idle_stop(&client->waker);
    uv_close((uv_handle_t *)&client->pipe, on_pipe_closed);
}

static void settle_touched_clients(uv_prepare_t *flusher);

/* Schedules settle() for it, before the loop next waits. */
static void touch(struct client *client)
{
    if (client->touched || client->state >= CLIENT_DROPPED)
        return;

    client->touched = true;
    TAILQ_INSERT_TAIL(&client->daemon->touched_clients, client, touched_link);
    uv_prepare_start(&client->daemon->flusher, settle_touched_clients);
}

struct buffer *client_output(struct client *client)
{
    touch(client);
    return client->state < CLIENT_DROPPED ? &client->output : NULL;
}

bool client_is_congested(const struct client *client)
{
    return client->state < CLIENT_DROPPED && queued_bytes(client) >= CONGESTED_BYTES;
}

bool client_is_behind(const struct client *client)
{
    return queued_bytes(client) >= BEHIND_BYTES;
}

bool client_has_left(const struct client *client)
{
    return client->state >= CLIENT_DROPPED;
}

bool client_has_waited_longer(const struct client *client, const struct client *other)
{
    return client->last_answer < other->last_answer;
}

void client_hold(struct client *client, size_t request_bytes)
{
    client->pending_requests++;
    client->pending_bytes += request_bytes;
}

void client_release(struct client *client, size_t request_bytes)
{
    assert(client->pending_requests > 0 && client->pending_bytes >= request_bytes);
    client->pending_requests--;
    client->pending_bytes -= request_bytes;
    client->answered = true;
    client->last_answer = ++client->daemon->answer_count;
    client->was_congested |= client_is_congested(client);
    touch(client);
    free_if_unused(client);
}

/* Sends the reason and stops reading: after invalid bytes, the next message cannot be found. */
static void turn_away(struct client *client, enum rpc_code code, const struct error *error)
{
    struct buffer *output = client_output(client);
    if (output) {
        rpc_pack_complaint(output, code, error);
        client->state = CLIENT_SILENT;
    }
    buffer_free(&client->input);
    client->input_waits = false;
}

static enum rpc_code explain_measure(enum measure measure, struct error *error)
{
    if (measure == MEASURE_TOO_LARGE)
        error_set(error, VERDICT_ERROR, "a message may have %d MiB and %d values",
                  RPC_MAX_REQUEST_BYTES >> 20, RPC_MAX_REQUEST_ITEMS);
    else if (measure == MEASURE_TOO_DEEP)
        error_set(error, VERDICT_ERROR, "a message may nest %d deep", UNPACK_MAX_DEPTH);
    else
        error_set(error, VERDICT_ERROR, "this is not msgpack");
    return measure == MEASURE_INVALID ? RPC_BAD_MESSAGE : RPC_TOO_LARGE;
}

static bool can_take_more(const struct client *client)
{
    return client->state < CLIENT_DROPPED && !client_is_congested(client) &&
           client->pending_requests < MOST_PENDING_REQUESTS &&
           client->pending_bytes < MOST_PENDING_BYTES;
}

static void take_messages(struct client *client)
{
    struct unpack_limits limits = {RPC_MAX_REQUEST_BYTES, RPC_MAX_REQUEST_ITEMS};
    struct buffer *input = &client->input;
    struct error error;
    double end_of_turn = clock_seconds() + daemon_turn(client->daemon);
    bool turn_is_over = false;
    size_t taken = 0;

    for (size_t length; taken < input->size && can_take_more(client) && !turn_is_over;
         taken += length) {
        const uint8_t *start = input->data + taken;
        enum measure measure = unpack_measure(start, input->size - taken, limits, &length);
        if (measure == MEASURE_INCOMPLETE)
            break;
        if (measure != MEASURE_WHOLE ||
            !request_arrive(client->daemon, client, start, length, &error)) {
            turn_away(client,
                      measure == MEASURE_WHOLE ? RPC_BAD_MESSAGE : explain_measure(measure, &error),
                      &error);
            return;
        }
        turn_is_over = taken + length < input->size && clock_seconds() > end_of_turn;
    }

    input->size -= taken;
    client->input_waits = input->size > 0 && (turn_is_over || !can_take_more(client));
    if (input->size == 0)
        empty(input);
    else if (taken > 0)
        memmove(input->data, input->data + taken, input->size);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    struct client *client = handle->data;
    *buffer = uv_buf_init(client->daemon->read_bytes, DAEMON_READ_BYTES);
}

static void update_reading(struct client *client);

struct arrival {
    struct buffer *input;
    size_t size;
};

static void make_room_for_arrival(void *context)
{
    const struct arrival *arrival = context;
    buffer_reserve(arrival->input, arrival->size);
}

static void take_bytes(struct client *client, const char *bytes, size_t size)
{
    if (!memory_guarded(make_room_for_arrival, &(struct arrival){&client->input, size})) {
        struct error error;
        error_set(&error, VERDICT_ERROR, "the daemon has too little memory for so large a message");
        turn_away(client, RPC_OUT_OF_MEMORY, &error);
        return;
    }

    buffer_add(&client->input, bytes, size);
    take_messages(client);

    /* After a full block, libuv would read the next at once. */
    client->input_waits |= size == DAEMON_READ_BYTES && client->state == CLIENT_OPEN;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct client *client = stream->data;
    if (size > 0) {
        busy_poll_note_event(&client->daemon->busy_poll);
        take_bytes(client, buffer->base, (size_t)size);
    } else if (size == UV_EOF) {
        client->state = CLIENT_SILENT;
    } else if (size < 0) {
        drop(client);
    }
    update_reading(client);
    touch(client);
}

static void update_reading(struct client *client)
{
    bool wanted = client->state == CLIENT_OPEN && can_take_more(client) && !client->input_waits;
    if (wanted && !client->reading)
        uv_read_start(stream_of(client), lend_buffer, on_read);
    else if (!wanted && client->reading)
        uv_read_stop(stream_of(client));
    client->reading = wanted;
}

static void free_outgoing(struct client *client, struct outgoing *outgoing)
{
    client->was_congested |= client_is_congested(client);
    client->writing_bytes -= outgoing->bytes.size;
    buffer_free(&outgoing->bytes);
    free(outgoing);
}

static void on_written(uv_write_t *write, int status)
{
    struct client *client = write->handle->data;
    free_outgoing(client, write->data);
    if (status < 0)
        drop(client);
    touch(client);
}

/* Takes over the bytes, of which some may have been sent already. */
static void start_writing(struct client *client, struct buffer *bytes, size_t sent)
{
    struct outgoing *outgoing = allocate(1, sizeof *outgoing);
    outgoing->write.data = outgoing;
    outgoing->bytes = *bytes;
    client->writing_bytes += bytes->size;

    uv_buf_t rest = {.base = (char *)bytes->data + sent, .len = bytes->size - sent};
    *bytes = (struct buffer){0};
    if (uv_write(&outgoing->write, stream_of(client), &rest, 1, on_written) != 0) {
        free_outgoing(client, outgoing);
        drop(client);
    }
}

void client_send(struct client *client, struct buffer *message)
{
    if (client->output.size > 0)
        start_writing(client, &client->output, 0);
    if (client->state < CLIENT_DROPPED)
        start_writing(client, message, 0);
}

static void write_output(struct client *client)
{
    struct buffer *output = &client->output;
    if (output->size == 0 || client->writing_bytes > 0)
        return;

    uv_buf_t bytes = {.base = (char *)output->data, .len = output->size};
    int sent = uv_try_write(stream_of(client), &bytes, 1);
    if (sent > 0 && (size_t)sent == output->size)
        empty(output);
    else
        start_writing(client, output, sent > 0 ? (size_t)sent : 0);
}

static void on_wake(uv_idle_t *waker)
{
    struct client *client = waker->data;
    uv_idle_stop(waker);
    take_messages(client);
    touch(client);
}

static void settle(struct client *client)
{
    write_output(client);
    if (client->answered && client->pending_requests == 0)
        busy_poll_keep(&client->daemon->busy_poll);
    client->answered = false;

    if (client->was_congested && !client_is_congested(client)) {
        client->was_congested = false;
        wake_simulations(client->daemon);
    }
    if (client->input_waits && can_take_more(client))
        uv_idle_start(&client->waker, on_wake);

    update_reading(client);
    if (client->state == CLIENT_SILENT && client->pending_requests == 0 && !client->input_waits &&
        queued_bytes(client) == 0)
        drop(client);
}

static void settle_touched_clients(uv_prepare_t *flusher)
{
    struct daemon *daemon = flusher->data;
    struct client *client;
    while ((client = TAILQ_FIRST(&daemon->touched_clients))) {
        TAILQ_REMOVE(&daemon->touched_clients, client, touched_link);
        client->touched = false;
        settle(client);
    }
    uv_prepare_stop(flusher);
}

void client_accept(struct daemon *daemon)
{
    struct client *client = allocate(1, sizeof *client);
    client->daemon = daemon;
    uv_pipe_init(&daemon->loop, &client->pipe, false);
    uv_idle_init(&daemon->loop, &client->waker);
    client->pipe.data = client->waker.data = client;
    TAILQ_INSERT_TAIL(&daemon->clients, client, link);
    daemon->client_count++;

    if (uv_accept((uv_stream_t *)&daemon->server, stream_of(client)) != 0) {
        drop(client);
    } else if (daemon->client_count > daemon->options.max_clients) {
        struct error error;
        error_set(&error, VERDICT_ERROR, "the daemon takes %" PRIu64 " clients; see --max-clients",
                  daemon->options.max_clients);
        turn_away(client, RPC_TOO_MANY, &error);
    }
    update_reading(client);
}

void clients_dismiss(struct daemon *daemon)
{
    struct client *client;
    TAILQ_FOREACH(client, &daemon->clients, link)
    {
        client->state = CLIENT_SILENT;
        touch(client);
    }
}

void clients_drop(struct daemon *daemon)
{
    while (!TAILQ_EMPTY(&daemon->clients))
        drop(TAILQ_FIRST(&daemon->clients));
}

void clients_drop_congested(struct daemon *daemon)
{
    for (struct client *client = TAILQ_FIRST(&daemon->clients), *next; client; client = next) {
        next = TAILQ_NEXT(client, link);
        if (client_is_congested(client))
            drop(client);
    }
}
