/* step, run and pause. */
#include "methods.h"
#include "simulation.h"
#include "until.h"

#define SLOWEST_SPEED 1e-6
#define FASTEST_SPEED 1e6

/* Inputs for more frames than this are tried out beside the loop. */
#define FEW_INPUTS 64

struct step {
    struct sequence sequence;
    struct until until;
    uint64_t last_frame;
    uint64_t tested_frame;
    int met;
};

static void release_step(struct request *request)
{
    struct step *step = request->work;
    request->simulation->driver.sequence = NULL;
    until_free(&step->until);
    free(step);
}

/* On the trial inputs, so that all of them are taken, or none. */
static void try_inputs(struct request *request)
{
    const struct sequence *sequence = &((struct step *)request->work)->sequence;
    const struct schema *schema = &request->simulation->live.session->header.schema;
    struct inputs *trial = request->simulation->trial_inputs;
    for (uint64_t place = 0; place < sequence->length; place++) {
        if (!sequence_apply(sequence, place, trial, schema, &request->error)) {
            request_refuse(request, RPC_BAD_INPUT);
            return;
        }
        if (sequence->is_list)
            inputs_take(trial);
    }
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
    simulation->driver.sequence = NULL;

    map_natural(request->result, "frame", simulation->live.session->frame.number);
    until_describe(&step->until, step->met, request->result);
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

    if (step->met == NONE_MET && session->frame.number > step->tested_frame) {
        step->tested_frame = session->frame.number;
        step->met = until_test(&step->until, session);
    }

    bool arrived = step->met != NONE_MET || session->frame.number >= step->last_frame;
    bool cut_short = request->interrupted || simulation_has_ended(simulation);
    if (cut_short ? is_at_rest(simulation) : arrived)
        finish_step(request, arrived);
}

static void start_frames(struct request *request)
{
    struct step *step = request->work;
    struct simulation *simulation = request->simulation;
    struct live_session *live = &simulation->live;

    /* In a session that is running, the step starts at the first frame that has not begun. */
    if (frames_in_flight(live->session) > 0)
        session_withdraw(live->session);
    step->tested_frame = live->session->submitted;
    step->last_frame = live->session->submitted + step->sequence.frames;
    request->next = await_frames;

    if (!request->interrupted) {
        simulation->driver.goal = step->last_frame;
        simulation->driver.one_by_one = step->until.count > 0;
        if (step->sequence.is_list) {
            simulation->driver.sequence = &step->sequence;
            simulation->driver.sequence_start = live->session->submitted;
        } else if (step->sequence.length > 0) {
            struct inputs *tried = simulation->trial_inputs;
            simulation->trial_inputs = live->inputs;
            live->inputs = tried;
        }
    }
    await_frames(request);
}

static bool read_step(struct request *request, const msgpack_object *params)
{
    struct step *step = request->work;
    const struct schema *schema = &request->simulation->live.session->header.schema;
    struct error *error = &request->error;
    if (!paths_read(&request->simulation->step_paths, schema, param(params, "paths"), error))
        return request_refuse(request, RPC_BAD_PATH);
    return (until_read(&step->until, schema, param(params, "until"), error) &&
            sequence_read(&step->sequence, param(params, "inputs"), params, error)) ||
           request_refuse(request, RPC_BAD_PARAMS);
}

static void begin_step(struct request *request, const msgpack_object *params)
{
    struct simulation *simulation = request->simulation;
    struct step *step = request->work = allocate(1, sizeof *step);
    step->met = NONE_MET;
    if (member_of_type(params, "inputs", MSGPACK_OBJECT_ARRAY))
        params = request_keep_params(request);
    if (!params || !read_step(request, params))
        return;

    if (step->sequence.length > 0)
        inputs_assign(simulation->trial_inputs, simulation->live.inputs);
    if (step->sequence.length > FEW_INPUTS) {
        request->holds_session = true;
        request_start_task(request, try_inputs, start_frames);
        return;
    }

    try_inputs(request);
    if (request->state == REQUEST_BEGUN)
        start_frames(request);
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
               {"inputs", PARAM_INPUTS, false},
               {"until", PARAM_UNTIL, false},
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
