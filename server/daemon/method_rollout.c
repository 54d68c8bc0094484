/* rollout: reads the request, and gets the state that rollouts.c plays from. */
#include "memory_guard.h"
#include "methods.h"
#include "os/cores.h"
#include "past.h"
#include "rollouts.h"
#include "simulation.h"

static void release(struct request *request)
{
    rollouts_free(request->work);
    free(request->work);
}

static void play(struct request *request)
{
    struct rollouts *rollouts = request->work;
    if (!rollouts->clone && !(rollouts->trace = past_read(request)))
        return;
    if (rollouts_play(rollouts, request))
        request_answer(request);

    /* Here, as the loop must not wait for a process to end. */
    session_close(rollouts->clone);
    rollouts->clone = NULL;
}

static void await_state(struct request *request)
{
    const struct rollouts *rollouts = request->work;
    if (rollouts->clone || simulation_has_written(request->simulation, rollouts->frame, request))
        request_start_task(request, play, NULL);
}

static void take_state(struct request *request)
{
    struct rollouts *rollouts = request->work;
    const struct live_session *live = &request->simulation->live;
    rollouts->frame = live->session->frame.number;
    rollouts->inputs = inputs_copy(live->inputs);
    map_natural(request->result, "frame", rollouts->frame);

    struct error reason;
    rollouts->clone = simulation_clone(request->simulation, &reason);
    if (!rollouts->clone) {
        error_append(&reason, ", so each rollout was replayed from a keyframe or from frame 0");
        map_text(request->result, "note", reason.message);
    }
}

static void await_rest(struct request *request)
{
    if (request->interrupted)
        past_refuse_as_overdue(request);
    else if (simulation_has_ended(request->simulation))
        refuse(request, RPC_NO_FRAME, "the session has ended; fork it at an earlier frame");
    else
        request_start_task_at_rest(request, take_state, await_state);
}

static bool read_sequences(struct rollouts *rollouts, const msgpack_object *params,
                           struct error *error)
{
    const msgpack_object_array *list = &param(params, "inputs")->via.array;
    if (list->size < 1 || list->size > MOST_ROLLOUTS)
        return fail(error, "inputs must be a list of 1 to %d sequences", MOST_ROLLOUTS);

    rollouts->count = list->size;
    rollouts->sequences = allocate(list->size, sizeof *rollouts->sequences);
    for (size_t i = 0; i < list->size; i++) {
        if (!sequence_read(&rollouts->sequences[i], &list->ptr[i], params, error))
            return fail_in(error, "inputs[%zu]", i);
    }
    return true;
}

static void begin_rollout(struct request *request, const msgpack_object *params)
{
    const struct schema *schema = &request->simulation->live.session->header.schema;
    struct rollouts *rollouts = request->work = allocate(1, sizeof *rollouts);
    struct error *error = &request->error;
    params = request_keep_params(request);
    if (!params)
        return;

    if (!paths_read(&rollouts->paths, schema, param(params, "paths"), error))
        request_refuse(request, RPC_BAD_PATH);
    else if (!until_read(&rollouts->until, schema, param(params, "until"), error) ||
             !read_sequences(rollouts, params, error))
        request_refuse(request, RPC_BAD_PARAMS);
    else if (!memory_has_room(request->daemon->session_count + available_cores()))
        request_refuse_for_memory(request);
    else
        request->next = await_rest;
}

const struct method rollout_method = {
    .name = "rollout",
    .params = {SESSION_PARAM,
               {"inputs", PARAM_LIST, true},
               {"frames", PARAM_FRAME, false},
               {"until", PARAM_UNTIL, false},
               {"paths", PARAM_PATHS, false}},
    .only_reads = true,
    .begin = begin_rollout,
    .release = release,
};
