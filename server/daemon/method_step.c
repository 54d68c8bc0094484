/* step, run and pause. */
#include "edits.h"
#include "inputs/condition.h"
#include "methods.h"
#include "simulation.h"

#define SLOWEST_SPEED 1e-6
#define FASTEST_SPEED 1e6

struct step {
    uint64_t last_frame;

    bool has_condition;
    struct condition condition;
    uint64_t tested_frame;
    bool met;
};

static void release_step(struct request *request)
{
    struct step *step = request->work;
    condition_free(&step->condition);
    free(step);
}

static bool read_condition(struct request *request, const msgpack_object *triple, struct step *step)
{
    if (!triple)
        return true;

    const struct schema *schema = &request->simulation->live.session->header.schema;
    const msgpack_object *parts = triple->via.array.ptr;
    char *path = object_text(&parts[0]);
    char *operator_text = object_text(&parts[1]);
    struct value value;

    if (path && operator_text && object_value(&parts[2], &value) && value.kind != VALUE_NONE)
        step->has_condition =
            condition_init(&step->condition, schema, path, operator_text, value, &request->error);
    else
        error_set(&request->error, VERDICT_ERROR, "it must be [path, operator, value]");
    free(path);
    free(operator_text);
    return step->has_condition || fail_in(&request->error, "until") ||
           request_refuse(request, RPC_BAD_PARAMS);
}

/* All of them are taken, or none. */
static bool take_inputs(struct request *request, const msgpack_object *map)
{
    struct simulation *simulation = request->simulation;
    struct live_session *live = &simulation->live;
    struct inputs *trial = simulation->trial_inputs;
    if (!map)
        return true;

    inputs_assign(trial, live->inputs);
    if (!edits_apply(trial, &live->session->header.schema, map, &request->error))
        return request_refuse(request, RPC_BAD_INPUT);

    if (!request->interrupted) {
        simulation->trial_inputs = live->inputs;
        live->inputs = trial;
    }
    return true;
}

/* A client that hears of the end may go straight to the trace, so that must be complete first. */
static bool is_at_rest(const struct simulation *simulation)
{
    if (simulation_has_ended(simulation))
        return journal_is_over(simulation->journal);
    return frames_in_flight(simulation->live.session) == 0;
}

static void answer_with_frame(struct request *request)
{
    const struct simulation *simulation = request->simulation;
    map_natural(request->result, "frame", simulation->live.session->frame.number);
    simulation_describe_end(simulation, request->result);
    request_answer(request);
}

static void answer_step(struct request *request)
{
    const struct simulation *simulation = request->simulation;
    paths_pack(request->result, &simulation->step_paths, &simulation->live.session->frame);
    request_answer(request);
}

static void finish_step(struct request *request, bool arrived)
{
    const struct step *step = request->work;
    struct simulation *simulation = request->simulation;
    simulation->driver.goal = 0;
    simulation->driver.one_by_one = false;

    map_natural(request->result, "frame", simulation->live.session->frame.number);
    if (step->has_condition)
        map_bool(request->result, "met", step->met);
    if (request->interrupted && !arrived)
        map_bool(request->result, "interrupted", true);
    simulation_describe_end(simulation, request->result);
    request_read_frame(request, &simulation->step_paths, answer_step);
}

static void await_frames(struct request *request)
{
    struct step *step = request->work;
    const struct simulation *simulation = request->simulation;
    const struct session *session = simulation->live.session;

    if (step->has_condition && session->frame.number > step->tested_frame) {
        step->tested_frame = session->frame.number;
        step->met =
            !end_is_fault(session->end) && condition_holds(&step->condition, &session->frame);
    }

    bool arrived = step->met || session->frame.number >= step->last_frame;
    bool cut_short = request->interrupted || simulation_has_ended(simulation);
    if (cut_short ? is_at_rest(simulation) : arrived)
        finish_step(request, arrived);
}

static void begin_step(struct request *request, const msgpack_object *params)
{
    struct simulation *simulation = request->simulation;
    struct session *session = simulation->live.session;
    struct step *step = request->work = allocate(1, sizeof *step);

    if (!paths_read(&simulation->step_paths, &session->header.schema, param(params, "paths"),
                    &request->error)) {
        request_refuse(request, RPC_BAD_PATH);
        return;
    }
    if (!read_condition(request, param(params, "until"), step) ||
        !take_inputs(request, param(params, "inputs")))
        return;

    /* In a session that is running, the step starts at the first frame that has not begun. */
    if (frames_in_flight(session) > 0)
        session_withdraw(session);
    uint64_t frames =
        param_natural(params, "frames", step->has_condition ? DEFAULT_FRAMES_UNTIL : 1);
    step->tested_frame = session->submitted;
    step->last_frame = session->submitted + frames;

    request->next = await_frames;
    if (!request->interrupted) {
        simulation->driver.goal = step->last_frame;
        simulation->driver.one_by_one = step->has_condition;
    }
}

static void begin_run(struct request *request, const msgpack_object *params)
{
    struct simulation *simulation = request->simulation;
    double speed = 1;
    member_real(params, "speed", &speed);
    if (speed != 0 && !(speed >= SLOWEST_SPEED && speed <= FASTEST_SPEED)) {
        refuse(request, RPC_BAD_PARAMS, "speed must be from a millionth to a million, or 0");
        return;
    }

    if (!request->interrupted)
        driver_run(&simulation->driver, simulation->live.session, speed);
    answer_with_frame(request);
}

static void await_rest(struct request *request)
{
    if (is_at_rest(request->simulation))
        answer_with_frame(request);
}

static void begin_pause(struct request *request, const msgpack_object *params)
{
    (void)params;
    request->next = await_rest;
}

const struct method step_method = {
    .name = "step",
    .params = {SESSION_PARAM,
               {"frames", PARAM_FRAME, false},
               {"inputs", PARAM_MAP, false},
               {"until", PARAM_TRIPLE, false},
               {"paths", PARAM_PATHS, false}},
    .begin = begin_step,
    .release = release_step,
};

const struct method run_method = {
    .name = "run",
    .params = {SESSION_PARAM, {"speed", PARAM_NUMBER, false}},
    .begin = begin_run,
};

const struct method pause_method = {
    .name = "pause",
    .params = {SESSION_PARAM},
    .arrive = simulation_interrupt,
    .begin = begin_pause,
};
