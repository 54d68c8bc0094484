#include "request.h"

#include <assert.h>
#include <math.h>

#include "client.h"
#include "memory_guard.h"
#include "methods.h"
#include "simulation.h"
#include "task.h"

/* Rows that are larger take the loop more than a millisecond or so to pack. A result that is larger
 * is handed to the client without a copy. */
enum {
    SMALL_BYTES = 64 * 1024,
    LARGE_RESULT_BYTES = 1 << 20,
};

/* The message lasts until the next is unpacked. A request that waits keeps only its bytes, which
 * take far less room. */
static bool unpack(struct daemon *daemon, const uint8_t *bytes, size_t size,
                   struct rpc_message *message, struct error *error)
{
    msgpack_object object;
    msgpack_zone_clear(&daemon->zone);
    return unpack_measured(bytes, size, &daemon->zone, &object) ? rpc_read(message, &object, error)
                                                                : fail(error, "out of memory");
}

static bool lacks_session(struct request *request, const msgpack_object *params)
{
    if (!method_takes_session(request->method) ||
        (request->simulation && !request->simulation->closed))
        return false;

    char *wanted = param_print(member(params, "session"));
    error_set(&request->error, VERDICT_ERROR, "there is no session %.200s", wanted);
    free(wanted);
    return true;
}

/* After a frame that there was no memory for, the session's rows cannot be trusted. */
static bool session_is_lost(const struct request *request)
{
    return request->simulation && request->simulation->out_of_memory &&
           request->method != &close_method;
}

static void begin(struct request *request, const struct rpc_message *message)
{
    const msgpack_object *params = params_find(message->params);
    request->state = REQUEST_BEGUN;
    rpc_begin_response(&request->result_bytes, request->id);
    request->result = map_begin(&request->result_bytes);

    if (!request->method) {
        method_explain(message->method, &request->error);
        request_refuse(request, RPC_UNKNOWN_METHOD);
    } else if (!params_check(request->method, message->params, &request->error)) {
        request_refuse(request, RPC_BAD_PARAMS);
    } else if (lacks_session(request, params)) {
        request_refuse(request, RPC_NO_SESSION);
    } else if (request->method->only_reads && client_has_left(request->client)) {
        request_answer(request); /* nobody would see the result */
    } else if (session_is_lost(request)) {
        request_refuse_for_memory(request);
    } else {
        request->method->begin(request, params);
    }
}

static void begin_after_waiting(struct request *request)
{
    struct rpc_message message;
    if (unpack(request->daemon, request->message.data, request->size, &message, &request->error))
        begin(request, &message);
    else
        request_refuse(request, RPC_BAD_MESSAGE);
    if (!request->zone)
        buffer_free(&request->message);
}

const msgpack_object *request_keep_params(struct request *request)
{
    assert(!request->zone);
    if (!request->message.data)
        buffer_add(&request->message, request->bytes, request->size);

    msgpack_object object;
    struct rpc_message message;
    request->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (request->zone &&
        unpack_measured(request->message.data, request->size, request->zone, &object) &&
        rpc_read(&message, &object, &request->error))
        return params_find(message.params);

    request_refuse_for_memory(request);
    return NULL;
}

/* Even one that is about to be refused waits for its session, so that the answers stay in order. */
static void route(struct request *request, const struct rpc_message *message, const uint8_t *bytes)
{
    const struct method *method = request->method;
    struct daemon *daemon = request->daemon;
    struct simulation *simulation =
        simulation_find(daemon, member(params_find(message->params), "session"));
    if (simulation && method && method->arrive &&
        params_check(method, message->params, &request->error))
        method->arrive(simulation);

    request->simulation = simulation;
    request->bytes = bytes;
    if (simulation && (simulation->cloning || queue_first(&simulation->queue)))
        buffer_add(&request->message, bytes, request->size);
    else
        begin(request, message);

    if (simulation) {
        queue_add(&simulation->queue, request);
        simulation_attend(simulation);
    } else {
        TAILQ_INSERT_TAIL(&daemon->requests, request, link);
        daemon_attend(daemon);
    }
}

/* Allocating would be a third of the cost of a small request. */
static struct request *new_request(struct daemon *daemon)
{
    struct request *request = daemon->spare_request;
    daemon->spare_request = NULL;
    if (!request)
        return allocate(1, sizeof *request);

    struct buffer kept = request->result_bytes;
    memset(request, 0, offsetof(struct request, error));
    request->result_bytes = (struct buffer){kept.data, 0, kept.capacity};
    return request;
}

void request_free_spare(struct daemon *daemon)
{
    if (daemon->spare_request)
        buffer_free(&daemon->spare_request->result_bytes);
    free(daemon->spare_request);
    daemon->spare_request = NULL;
}

static void keep_as_spare(struct request *request)
{
    if (request->result_bytes.capacity > SMALL_BYTES)
        buffer_free(&request->result_bytes);
    request_free_spare(request->daemon);
    request->daemon->spare_request = request;
}

bool request_arrive(struct daemon *daemon, struct client *client, const uint8_t *bytes, size_t size,
                    struct error *error)
{
    struct rpc_message message;
    if (!unpack(daemon, bytes, size, &message, error))
        return false;
    if (message.kind == RPC_RESPONSE)
        return true;

    struct request *request = new_request(daemon);
    request->daemon = daemon;
    request->client = client;
    request->method = method_find(message.method);
    request->id = message.id;
    request->wants_answer = message.kind == RPC_REQUEST;
    request->size = size;
    atomic_init(&request->deadline, INFINITY);

    client_hold(client, size);
    route(request, &message, bytes);
    return true;
}

bool request_proceed(struct request *request)
{
    if (!request->in_task && request->state == REQUEST_WAITING)
        begin_after_waiting(request);
    if (!request->in_task && request->state == REQUEST_BEGUN && session_is_lost(request))
        request_refuse_for_memory(request);
    if (!request->in_task && request->state == REQUEST_BEGUN)
        request->next(request);
    return !request->in_task && request->state != REQUEST_BEGUN;
}

void request_conclude(struct request *request)
{
    assert(!request->in_task && request->state >= REQUEST_ANSWERED);
    struct buffer *result = &request->result_bytes;
    struct buffer *output = request->wants_answer ? client_output(request->client) : NULL;
    if (output && request->state == REQUEST_REFUSED)
        rpc_pack_refusal(output, request->id, request->code, &request->error);
    else if (output && result->size > SMALL_BYTES)
        client_send(request->client, result);
    else if (output)
        buffer_add(output, result->data, result->size);

    if (request->work)
        request->method->release(request);
    msgpack_zone_free(request->zone);
    buffer_free(&request->message);
    client_release(request->client, request->size);
    keep_as_spare(request);
}

static void call_task(void *context)
{
    struct request *request = context;
    request->task(request);
}

static void run_task(void *context)
{
    struct request *request = context;
    if (memory_guarded(call_task, request))
        return;

    request_refuse_for_memory(request);
    buffer_free(&request->result_bytes);
    if (request->simulation)
        simulation_forget_reader(request->simulation);
}

static void on_task_done(void *context)
{
    struct request *request = context;
    struct daemon *daemon = request->daemon;
    request->in_task = request->holds_session = false;
    if (request->simulation)
        simulation_attend(request->simulation);
    daemon_attend(daemon);
}

void request_start_task(struct request *request, void (*task)(struct request *request),
                        void (*next)(struct request *request))
{
    assert(!request->in_task && request->state == REQUEST_BEGUN);
    request->task = task;
    request->next = next;
    request->in_task = true;
    task_start(&request->daemon->loop, run_task, on_task_done, request);
}

void request_start_task_at_rest(struct request *request, void (*task)(struct request *request),
                                void (*next)(struct request *request))
{
    request->wants_rest = !simulation_has_ended(request->simulation) &&
                          frames_in_flight(request->simulation->live.session) > 0;
    if (request->wants_rest)
        return;

    request->holds_session = true;
    request_start_task(request, task, next);
}

void request_read_frame(struct request *request, const struct paths *paths,
                        void (*read)(struct request *request))
{
    request->holds_session =
        paths_weigh(paths, &request->simulation->live.session->frame) > SMALL_BYTES;
    if (request->holds_session)
        request_start_task(request, read, NULL);
    else
        read(request);
}

bool request_refuse_for_memory(struct request *request)
{
    return refuse(request, RPC_OUT_OF_MEMORY,
                  "the daemon has too little memory for this; close a session, or ask for less");
}

void request_answer(struct request *request)
{
    if (request_result_fits(request))
        request->state = REQUEST_ANSWERED;
}

bool request_result_fits(struct request *request)
{
    size_t capacity = request->result_bytes.capacity;
    if (capacity > LARGE_RESULT_BYTES && capacity > request->checked_capacity) {
        if (!memory_has_room(request->daemon->session_count))
            return request_refuse_for_memory(request);
        request->checked_capacity = capacity;
    }
    return request->result_bytes.size <= RPC_MAX_RESULT_BYTES ||
           refuse(request, RPC_TOO_LARGE,
                  "the result is larger than %d MiB; ask for less at a time",
                  RPC_MAX_RESULT_BYTES >> 20);
}
