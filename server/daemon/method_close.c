/* close and shutdown. Each answers once its traces are complete. */
#include <errno.h>
#include <unistd.h>

#include "methods.h"
#include "simulation.h"

static void answer_close(struct request *request)
{
    const struct simulation *simulation = request->simulation;
    char *path = simulation_locate_trace(simulation);
    map_text_or_nil(request->result, "trace", path);
    free(path);
    map_natural(request->result, "frames", simulation->live.session->frame.number);
    simulation_describe_end(simulation, request->result);
    request_answer(request);
}

static void await_trace(struct request *request)
{
    if (simulation_has_written(request->simulation, UINT64_MAX, request))
        answer_close(request);
}

/* Whoever has moved the trace wants it, and its old name may be another file's by now. */
static void remove_trace(struct request *request)
{
    char *path = simulation_locate_trace(request->simulation);
    if (path && strcmp(path, request->simulation->path) != 0)
        map_text(request->result, "note", "the trace has been moved, so it is not discarded");
    else if (path && unlink(path) != 0 && errno != ENOENT)
        refuse(request, RPC_DISK, "cannot remove %s: %s", path, strerror(errno));
    free(path);
}

static void await_discarding(struct request *request)
{
    if (journal_is_over(request->simulation->journal))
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
