#include "request.h"

#include <math.h>

#include "client.h"
#include "methods.h"
#include "simulation.h"
#include "task.h"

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

/* Even one that is about to be refused waits for its session, so that the answers stay in order. */
static void route(struct request *request, const struct rpc_message *message)
{
    const struct method *method = request->method;
    const msgpack_object *params = params_find(message->params);
    struct simulation *simulation = simulation_find(request->daemon, member(params, "session"));
    if (!simulation) {
        TAILQ_INSERT_TAIL(&request->daemon->requests, request, link);
        daemon_attend(request->daemon);
        return;
    }

    if (method && method->arrive && params_check(method, message->params, &request->error))
        method->arrive(simulation);
    request->simulation = simulation;
    TAILQ_INSERT_TAIL(&simulation->requests, request, link);
    simulation_attend(simulation);
}

bool request_arrive(struct daemon *daemon, struct client *client, const uint8_t *bytes, size_t size,
                    struct error *error)
{
    struct rpc_message message;
    if (!unpack(daemon, bytes, size, &message, error))
        return false;
    if (message.kind == RPC_RESPONSE)
        return true;

    struct request *request = allocate(1, sizeof *request + size);
    request->daemon = daemon;
    request->client = client;
    request->method = method_find(message.method);
    request->id = message.id;
    request->wants_answer = message.kind == RPC_REQUEST;
    atomic_init(&request->deadline, INFINITY);
    request->size = size;
    memcpy(request->message, bytes, size);

    client_hold(client, size);
    route(request, &message);
    return true;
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

static void begin(struct request *request)
{
    struct rpc_message message = {0};
    request->state = REQUEST_BEGUN;
    request->result = map_begin(&request->result_bytes);

    if (!unpack(request->daemon, request->message, request->size, &message, &request->error))
        request_refuse(request, RPC_BAD_MESSAGE);
    else if (!request->method && !method_explain(message.method, &request->error))
        request_refuse(request, RPC_UNKNOWN_METHOD);
    else if (!params_check(request->method, message.params, &request->error))
        request_refuse(request, RPC_BAD_PARAMS);
    else if (lacks_session(request, params_find(message.params)))
        request_refuse(request, RPC_NO_SESSION);
    else
        request->method->begin(request, params_find(message.params));
}

bool request_proceed(struct request *request)
{
    if (!request->in_task && request->state == REQUEST_WAITING)
        begin(request);
    if (!request->in_task && request->state == REQUEST_BEGUN)
        request->next(request);
    return !request->in_task && request->state != REQUEST_BEGUN;
}

void request_conclude(struct request *request)
{
    struct buffer *output = request->wants_answer ? client_output(request->client) : NULL;
    if (output && request->state == REQUEST_ANSWERED) {
        rpc_begin_response(output, request->id);
        buffer_add(output, request->result_bytes.data, request->result_bytes.size);
    } else if (output) {
        rpc_pack_refusal(output, request->id, request->code, &request->error);
    }

    if (request->work)
        request->method->release(request);
    client_release(request->client, request->size);
    buffer_free(&request->result_bytes);
    free(request);
}

static void run_task(void *context)
{
    struct request *request = context;
    request->task(request);
}

static void on_task_done(void *context)
{
    struct request *request = context;
    struct daemon *daemon = request->daemon;
    request->in_task = false;
    if (request->simulation)
        simulation_attend(request->simulation);
    daemon_attend(daemon);
}

void request_start_task(struct request *request, void (*task)(struct request *request),
                        void (*next)(struct request *request))
{
    request->task = task;
    request->next = next;
    request->in_task = true;
    task_start(&request->daemon->loop, run_task, on_task_done, request);
}

void request_answer(struct request *request)
{
    if (request_result_fits(request))
        request->state = REQUEST_ANSWERED;
}

bool request_result_fits(struct request *request)
{
    return request->result_bytes.size <= RPC_MAX_RESULT_BYTES ||
           refuse(request, RPC_TOO_LARGE,
                  "the result is larger than %d MiB; ask for less at a time",
                  RPC_MAX_RESULT_BYTES >> 20);
}
