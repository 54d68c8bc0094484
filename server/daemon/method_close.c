/* close and shutdown. Each answers once its traces are complete. */
#include <errno.h>
#include <unistd.h>

#include "methods.h"
#include "simulation.h"

static void answer_close(struct request *request)
{
    const struct simulation *simulation = request->simulation;
    map_natural(request->result, "frames", simulation->live.session->frame.number);
    simulation_describe_end(simulation, request->result);
    request_answer(request);
}

static void await_trace(struct request *request)
{
    const struct simulation *simulation = request->simulation;
    if (simulation_has_written(simulation, UINT64_MAX, request)) {
        map_text(request->result, "trace", simulation->path);
        answer_close(request);
    }
}

static void remove_trace(struct request *request)
{
    const char *path = request->simulation->path;
    if (unlink(path) != 0 && errno != ENOENT)
        refuse(request, RPC_DISK, "cannot remove %s: %s", path, strerror(errno));
}

static void await_discarding(struct request *request)
{
    if (!journal_is_over(request->simulation->journal))
        return;

    map_key(request->result, "trace");
    pack_value(&request->result_bytes, &(struct value){.kind = VALUE_NONE});
    request_start_task(request, remove_trace, answer_close);
}

static void begin_close(struct request *request, const msgpack_object *params)
{
    request->simulation->closed = true;
    request->next = member_is_true(params, "discard") ? await_discarding : await_trace;
}

static void await_sessions(struct request *request)
{
    if (request->daemon->session_count == 0)
        request_answer(request);
}

static void begin_shutdown(struct request *request, const msgpack_object *params)
{
    (void)params;
    daemon_stop(request->daemon);
    request->next = await_sessions;
}

const struct method close_method = {
    .name = "close",
    .params = {SESSION_PARAM, {"discard", PARAM_BOOL, false}},
    .arrive = simulation_begin_closing,
    .begin = begin_close,
};

const struct method shutdown_method = {.name = "shutdown", .begin = begin_shutdown};
