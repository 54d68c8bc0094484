#include "trial.h"

#include <assert.h>

#include "uses.h"

struct run {
    const struct bench *bench;
    const struct trial *trial;
    struct trial_result *result;
    struct playback control;
    struct playback varied;
    struct source sources[2]; /* of those two */
};

/* Its launch names the usual worker. */
static struct playback_options options_for(const struct bench *bench, const struct trial *trial,
                                           enum side side)
{
    const struct probe_setup *setup = side == BEFORE ? &trial->control : &trial->varied;
    struct playback_options options = job_playback_options(bench->job);
    options.add_pilot = trial->add_pilot;
    options.no_keyframes = true; /* only a trial of save() calls it: it might change the game */
    options.earlier_frame_count = setup->earlier == EARLIER_NONE ? 0 : bench->sound_frames + 1;
    options.launch.module = bench->module;
    options.launch.setup = setup;
    options.launch.environment = trial->environments[side];
    if (setup->reload != RELOAD_NEVER)
        options.launch.timeout *= SETUP_PATIENCE; /* a frame then has a create() in it */
    return options;
}

static bool open_side(struct run *run, enum side side, struct error *error)
{
    struct playback_options options = options_for(run->bench, run->trial, side);
    options.launch.worker = run->bench->probe;
    return playback_open(side == BEFORE ? &run->control : &run->varied, run->bench->job->trace,
                         &options, error);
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
    bool opened = open_side(run, AFTER, &error);
    if (run->varied.earlier_failed) {
        run->result->inconclusive = true; /* the control meets whatever is wrong with the trace */
        return false;
    }

    if (!opened)
        differ_by_message(run, error.message);
    else if (!schema_equal(&run->control.session->header.schema,
                           &run->varied.session->header.schema))
        differ_by_message(run, "create() declared other channels");
    return !run->result->first.found;
}

/* The varied side runs no further ahead than to where it will be replaced. */
static void pull_varied_from(struct run *run, uint64_t frame)
{
    struct source_options range = {
        .first_frame = frame,
        .frame_count = run->trial->last_frame + 1,
        .snapshot_every = run->trial->snapshot_interval,
        .pause_every = run->trial->restore_interval,
    };
    run->sources[1] = playback_source(&run->varied, range);
}

static bool snapshots_agree(void *context, uint64_t frame)
{
    struct run *run = context;
    const struct buffer *control = &run->control.session->snapshot;
    const struct buffer *varied = &run->varied.session->snapshot;
    if (control->size != varied->size ||
        (control->size > 0 && memcmp(control->data, varied->data, control->size) != 0))
        run->result->snapshots_differ_at = frame;
    return !run->result->snapshots_differ_at;
}

static bool restore_varied(void *context, uint64_t frame)
{
    struct run *run = context;
    const struct session *control = run->control.session;
    if (control->snapshot.size == 0 || frame == run->trial->last_frame ||
        frame > run->trial->varied.last_reload)
        return true;

    playback_close(&run->varied);
    if (!open_varied(run))
        return false;

    struct session *varied = run->varied.session;
    if (session_restore(varied, &control->frame, &control->snapshot)) {
        pull_varied_from(run, frame + 1);
        return true;
    }
    differ_by_message(run, session_is_alive(varied)
                               ? "in a new process, load() refused what save() had written"
                               : varied->fault.message);
    return false;
}

static const char *describe_end(const struct session *session)
{
    if (end_is_fault(session->end))
        return session->fault.message;
    return session->end == END_FINISHED ? "the game finished" : "the game went on";
}

static void take_difference(struct run *run, const struct outcome *outcome)
{
    if (outcome->channel_count > 0) {
        difference_copy(&run->result->first, &outcome->first);
        return;
    }

    char *message = format_text("%s, but otherwise %s", describe_end(run->varied.session),
                                describe_end(run->control.session));
    differ_by_message(run, message);
    free(message);
}

static bool run_side_by_side(struct run *run, struct error *error)
{
    struct source_options range = {
        .frame_count = run->trial->last_frame + 1,
        .snapshot_every = run->trial->restore_interval + run->trial->snapshot_interval,
    };
    struct lockstep_options options = {
        .rules = &run->bench->job->rules,
        .stop_at_difference = true,
        .faults_must_repeat = true,
        .between_frames = run->trial->snapshot_interval ? snapshots_agree : restore_varied,
        .context = run,
    };
    struct outcome outcome = {0};
    run->sources[0] = playback_source(&run->control, range);
    pull_varied_from(run, 0);
    lockstep_compare(&run->sources[0], &run->sources[1], options, &outcome);

    /* A short trial may end before the first row that the rules select. */
    bool ran = !outcome.message || outcome.compared.count > run->sources[0].number ||
               fail_as(error, outcome.verdict, "%s", outcome.message);
    if (ran && outcome.first.found)
        take_difference(run, &outcome);
    outcome_free(&outcome);
    return ran;
}

static void note_control(struct run *run)
{
    const struct session *control = run->control.session;
    struct trial_result *result = run->result;
    result->has_snapshots = control->description.has_snapshots;
    result->has_pilot = control->description.has_pilot;
    result->has_loop = control->description.has_loop;
    result->flags = control->description.flags;

    const struct observations *seen = session_observations(control);
    result->fp_change = seen->fp_change;
    result->create_seconds = seen->create_seconds;
    result->allocating_frame = seen->allocating_frame;
    if (run->trial->uses)
        uses_copy(run->trial->uses, seen->uses);

    if (end_is_fault(control->end)) {
        result->fault_verdict = end_verdict(control->end);
        result->fault = (struct difference){
            .found = true,
            .frame = control->frame.number,
            .last_frame = control->frame.number,
            .message = copy_text(control->fault.message),
            .last_lines =
                control->fault.last_lines[0] ? copy_text(control->fault.last_lines) : NULL,
        };
    }
}

static void note_varied(struct run *run)
{
    const struct observations *seen = session_observations(run->varied.session);
    run->result->addresses_differ =
        seen->landmark != session_observations(run->control.session)->landmark;
    if (seen->ran_past_end) {
        difference_free(&run->result->first);
        run->result->inconclusive = true;
    }
}

bool trial_run(const struct bench *bench, const struct trial *trial, struct trial_result *result,
               struct error *error)
{
    struct run run = {.bench = bench, .trial = trial, .result = result};
    *result = (struct trial_result){0};

    bool ran =
        open_side(&run, BEFORE, error) && (!open_varied(&run) || run_side_by_side(&run, error));
    if (ran)
        note_control(&run);
    if (ran && run.varied.session)
        note_varied(&run);

    playback_close(&run.varied);
    playback_close(&run.control);
    return ran;
}

void trial_explain(const struct bench *bench, const struct trial *trial, struct origins *origins)
{
    assert(!trial->restore_interval);
    struct why_request request = {
        bench->job->trace, {options_for(bench, trial, BEFORE), options_for(bench, trial, AFTER)}};
    why_explain(&request, origins);
}

void trial_result_free(struct trial_result *result)
{
    difference_free(&result->first);
    difference_free(&result->fault);
}
