#include "trial.h"

struct run {
    const struct bench *bench;
    const struct trial *trial;
    struct trial_result *result;
    struct playback control;
    struct playback varied;
    struct differ differ;
};

static bool load(const struct run *run, struct playback *playback, const struct probe_setup *setup,
                 struct error *error)
{
    const struct job *job = run->bench->job;
    struct playback_options options = {
        .launch = job->suite->launch,
        .rules = &job->rules,
        .assignments = &job->assignments,
    };
    options.launch.module = run->bench->module;
    options.launch.worker = run->bench->probe;
    options.launch.setup = setup;
    if (setup->reload != RELOAD_NEVER)
        options.launch.timeout *= SETUP_PATIENCE; /* a frame then has a create() in it */
    return playback_load(playback, job->trace, &options, error);
}

static bool create(const struct run *run, struct playback *playback, struct error *error)
{
    if (!playback_create(playback, run->trial->add_pilot, error))
        return false;

    /* Only a trial of save() calls it: it might change the game. */
    playback->session->header.keyframe_interval = 0;
    playback->feed.last_frame = run->trial->last_frame;
    return true;
}

/* Gets to the next frame, or to the end. */
static enum progress advance(struct playback *playback, struct error *error)
{
    enum progress progress;
    do
        progress = session_next(playback->session, &playback->feed, error);
    while (progress == PROGRESS_WAITING);
    return progress;
}

static bool run_earlier_session(struct run *run)
{
    struct error ignored; /* the control meets whatever is wrong with the trace */
    struct playback *playback = &run->varied;
    if (!create(run, playback, &ignored))
        return false;

    playback->feed.last_frame = run->bench->sound_frames;

    enum progress progress;
    while ((progress = advance(playback, &ignored)) == PROGRESS_FRAME)
        continue;
    bool lives = progress == PROGRESS_DONE && session_is_alive(playback->session);
    if (lives)
        session_reset(playback->session);
    return lives;
}

static void differ_by_message(struct run *run, const char *message)
{
    uint64_t frame = run->control.session->frame.number;
    run->result->first = (struct difference){
        .found = true,
        .frame = frame,
        .last_frame = frame,
        .message = copy_text(message),
    };
}

/* False if the trial is settled already. */
static bool open_varied(struct run *run)
{
    struct error error;
    bool loaded = load(run, &run->varied, &run->trial->varied, &error);
    if (loaded && run->trial->varied.earlier != EARLIER_NONE && !run_earlier_session(run)) {
        run->result->inconclusive = true;
        return false;
    }

    if (!loaded || !create(run, &run->varied, &error))
        differ_by_message(run, error.message);
    else if (!schema_equal(&run->control.session->header.schema,
                           &run->varied.session->header.schema))
        differ_by_message(run, "create() declared other channels");
    return !run->result->first.found;
}

/* The varied side runs no further ahead than to where it will be replaced. */
static void limit_varied(struct run *run)
{
    uint64_t limit = run->control.session->frame.number + run->trial->restore_interval;
    if (run->trial->restore_interval && limit < run->trial->last_frame)
        run->varied.feed.last_frame = limit;
}

static bool restore_varied(struct run *run)
{
    const struct session *control = run->control.session;
    run->varied.feed.last_frame = run->trial->last_frame;
    if (control->snapshot.size == 0) {
        limit_varied(run);
        return true;
    }

    playback_close(&run->varied);
    if (!open_varied(run))
        return false;
    limit_varied(run);

    struct session *varied = run->varied.session;
    if (session_restore(varied, &control->frame, &control->snapshot))
        return true;
    differ_by_message(run, session_is_alive(varied)
                               ? "in a new process, load() refused what save() had written"
                               : varied->fault.message);
    return false;
}

static void conclude(struct run *run)
{
    struct outcome outcome = {0};
    struct run_end running = {run->control.session->frame.number, END_NONE, NULL};
    differ_conclude(&run->differ, running, running, &outcome);
    difference_copy(&run->result->first, &outcome.first);
    outcome_free(&outcome);
}

static const char *describe_end(const struct session *session)
{
    if (end_is_fault(session->end))
        return session->fault.message;
    return session->end == END_FINISHED ? "the game finished" : "the game went on";
}

/* True if the frames that both sides are at are the same. */
static bool compare(struct run *run)
{
    const struct session *control = run->control.session;
    const struct session *varied = run->varied.session;
    if (!end_is_fault(control->end) && !end_is_fault(varied->end))
        differ_compare(&run->differ, &control->frame, &varied->frame);

    if (differ_has_found(&run->differ)) {
        conclude(run);
    } else if (control->end != varied->end) {
        char *message =
            format_text("%s, but otherwise %s", describe_end(varied), describe_end(control));
        differ_by_message(run, message);
        free(message);
    }
    return !run->result->first.found;
}

static bool run_side_by_side(struct run *run, struct error *error)
{
    struct session *control = run->control.session;
    uint64_t interval = run->trial->restore_interval;
    control->header.keyframe_interval = interval;
    limit_varied(run);

    while (compare(run) && control->end == END_NONE &&
           control->frame.number < run->trial->last_frame) {
        bool restore_now =
            interval && control->frame.number % interval == 0 && control->frame.number;
        if (restore_now && !restore_varied(run))
            break;
        if (advance(&run->control, error) == PROGRESS_ERROR ||
            advance(&run->varied, error) == PROGRESS_ERROR)
            return false;
    }
    return true;
}

static void note_control(struct run *run)
{
    const struct session *control = run->control.session;
    struct trial_result *result = run->result;
    result->has_snapshots = control->description.has_snapshots;
    result->has_pilot = control->description.has_pilot;

    result->seen = session_observations(control);
    if (end_is_fault(control->end)) {
        result->fault_verdict = end_verdict(control->end);
        result->fault = (struct difference){
            .found = true,
            .frame = control->frame.number,
            .last_frame = control->frame.number,
            .message = copy_text(control->fault.message),
        };
    }
}

static bool open_control(struct run *run, struct error *error)
{
    if (!load(run, &run->control, &run->trial->control, error) ||
        !create(run, &run->control, error))
        return false;

    const struct schema *schema = &run->control.session->header.schema;
    return differ_init(&run->differ, schema, schema, &run->bench->job->rules, false, error);
}

bool trial_run(const struct bench *bench, const struct trial *trial, struct trial_result *result,
               struct error *error)
{
    struct run run = {.bench = bench, .trial = trial, .result = result};
    *result = (struct trial_result){0};

    bool ran = open_control(&run, error) && (!open_varied(&run) || run_side_by_side(&run, error));
    if (ran)
        note_control(&run);

    differ_free(&run.differ);
    playback_close(&run.varied);
    playback_close(&run.control);
    return ran;
}

void trial_result_free(struct trial_result *result)
{
    difference_free(&result->first);
    difference_free(&result->fault);
}
