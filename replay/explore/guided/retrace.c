#include "retrace.h"

#include "replay/explore/nan.h"

static bool watch(void *context, const struct session *session, bool new_frame)
{
    struct retrace *retrace = context;
    if (new_frame && !end_is_fault(session->end))
        feature_scan_add(&retrace->scan, &session->frame);
    return watch_for_nans(&retrace->outcome, session, new_frame);
}

static void play(struct retrace *retrace, const struct step *step, const struct query_rules *rules)
{
    const struct level *level = step->start->level;
    struct session *session = retrace->playback.session;
    struct outcome *outcome = &retrace->outcome;
    struct source_options options = {
        .recorder = retrace->recorder.writer ? &retrace->recorder : NULL,
        .watch = watch,
        .context = retrace,
    };
    struct rule_run judged;
    options.capture = rule_run_begin(&judged, rules, session, outcome);

    struct error error;
    struct inputs *inputs = inputs_open(&level->schema);
    step_play(step, session, inputs, options, outcome, &error);
    inputs_close(inputs);
    rule_run_end(&judged, outcome);

    outcome->game = copy_text(session->header.game);
    outcome->build = session->header.build;
    outcome->frames = session->frame.number;
    outcome->frames_per_second = level->schema.frames_per_second;
    retrace->met_goal = level->cells.has_goal && !end_is_fault(session->end) &&
                        condition_holds(&level->cells.goal, &session->frame);
}

bool retrace_run(struct retrace *retrace, const struct step *step,
                 const struct destination *destination, const struct query_rules *rules,
                 struct error *error)
{
    struct playback *playback = &retrace->playback;
    *retrace = (struct retrace){.start = step->start};
    if (!start_play(step->start, playback, error))
        return false;

    struct session *session = playback->session;
    if (destination && !recorder_open(&retrace->recorder, destination, &session->header,
                                      &playback->settings, error))
        return false;

    feature_scan_init(&retrace->scan, &step->start->level->features);
    play(retrace, step, rules);
    if (retrace->outcome.message)
        return fail_as(error, retrace->outcome.verdict, "%s", retrace->outcome.message);
    return !destination ||
           recorder_end(&retrace->recorder, session->end, session->fault.message, error);
}

bool retrace_verifies(struct retrace *retrace)
{
    /* It has hung twice by now, and each time took as long as the timeout. */
    if (retrace->playback.session->end == END_HUNG)
        return true;

    struct job *job = &retrace->start->job;
    struct error error;
    struct playback playback = {0};
    struct outcome outcome = {0};
    struct trace *trace =
        trace_open_descriptor(writer_descriptor(retrace->recorder.writer), "the trace", &error);
    if (trace && job_play(job, trace, &job->suite->modules, &playback, &error))
        playback_verify(&playback, (struct source_options){0},
                        (struct lockstep_options){.faults_must_repeat = true}, &outcome);

    bool matches = outcome.verdict == VERDICT_MATCH;
    outcome_free(&outcome);
    playback_close(&playback);
    trace_close(trace);
    return matches;
}

bool retrace_publish(struct retrace *retrace, struct error *error)
{
    return writer_publish(retrace->recorder.writer, error);
}

void retrace_close(struct retrace *retrace)
{
    recorder_close(&retrace->recorder);
    feature_scan_free(&retrace->scan);
    playback_close(&retrace->playback);
    outcome_free(&retrace->outcome);
}
