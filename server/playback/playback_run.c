/* Runs a playback that is open: compares its frames, records them, or both. */
#include "playback.h"

struct run {
    struct playback *playback;
    const struct playback_tasks *tasks;
    struct differ differ;
    struct checker *checker; /* NULL if nothing is compared */
    bool stopped;
};

static bool take_frame(struct run *run, struct error *error)
{
    const struct session *session = run->playback->session;
    const struct playback_tasks *tasks = run->tasks;
    if (tasks->recorder &&
        !recorder_add(tasks->recorder, &session->frame, &session->snapshot, session->end, error))
        return false;
    if (!run->checker || end_is_fault(session->end))
        return true;
    if (!checker_add(run->checker, &session->frame, error))
        return false;

    run->stopped = tasks->stop_at_difference && differ_has_found(&run->differ);
    return true;
}

static bool take_frames(struct run *run, struct error *error)
{
    struct session *session = run->playback->session;
    const struct playback_tasks *tasks = run->tasks;
    enum progress progress = tasks->restored ? PROGRESS_WAITING : PROGRESS_FRAME;

    while (progress != PROGRESS_DONE) {
        if (progress == PROGRESS_ERROR || (progress == PROGRESS_FRAME && !take_frame(run, error)))
            return false;
        if (tasks->watch && !tasks->watch(tasks->context, session, progress == PROGRESS_FRAME))
            run->stopped = true;
        if (run->stopped)
            break;
        progress = session_next(session, &run->playback->feed, error);
    }
    return !run->checker || checker_finish(run->checker, error);
}

static void conclude(struct run *run, bool complete, struct outcome *outcome)
{
    const struct trace *trace = run->playback->trace;
    const struct session *session = run->playback->session;
    struct run_end recorded = {trace->last_frame, trace->end, trace->end_message};
    struct run_end actual = {session->frame.number, session->end, session->fault.message};

    /* Where the recording was stopped, so is the replay. Where it finished, this one would go on.
     */
    if (complete && actual.end == END_NONE && actual.frame == recorded.frame) {
        actual.frame += recorded.end == END_FINISHED;
        actual.end = END_STOPPED;
    }

    if (run->checker)
        differ_conclude(&run->differ, recorded, actual, outcome);
    else if (end_is_fault(actual.end))
        outcome_fault(outcome, end_verdict(actual.end), actual.frame, actual.message);
}

void playback_run(struct playback *playback, const struct playback_tasks *tasks,
                  struct outcome *outcome)
{
    struct run run = {playback, tasks, {0}, NULL, false};
    const struct session *session = playback->session;
    struct error error;
    outcome->build = session->header.build;
    for (size_t i = 0; i < playback->notes.count; i++)
        texts_add(&outcome->notes, "%s", playback->notes.items[i]);

    if (!tasks->no_comparison) {
        if (!differ_init(&run.differ, &playback->trace->header.schema, &session->header.schema,
                         playback->rules, playback->feed.pilot_drives, &error)) {
            outcome_fail(outcome, &error);
            return;
        }
        run.differ.digests_decide = tasks->digests_decide;
        run.checker = checker_open(playback->trace, &run.differ);
        if (tasks->restored)
            checker_start_after(run.checker, &session->frame);
    }

    bool taken = take_frames(&run, &error);
    conclude(&run, taken && !run.stopped, outcome);
    if (!taken)
        outcome_fail(outcome, &error);

    checker_close(run.checker);
    differ_free(&run.differ);
}
