#include "baseline.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define CLOCK_POLL_MICROSECONDS 10000

struct pairing {
    struct playback *before;
    struct playback *after;
    struct side_by_side manner;
    struct differ differ;
    bool stopped;

    /* The earlier build against the recording, if that is wanted. */
    struct differ doubt;
    struct checker *checker;
};

static bool can_go_on(const struct playback *playback)
{
    return playback->session->end == END_NONE &&
           playback->session->frame.number < playback->feed.last_frame;
}

static bool advance(struct pairing *pairing, struct playback *playback, struct error *error)
{
    enum progress progress;
    do {
        progress = session_next(playback->session, &playback->feed, error);
        if (pairing->manner.job &&
            !job_watch(pairing->manner.job, playback->session, progress == PROGRESS_FRAME))
            return fail(error, "interrupted");
    } while (progress == PROGRESS_WAITING);
    return progress != PROGRESS_ERROR;
}

static bool run_both(struct pairing *pairing, struct error *error)
{
    const struct session *before = pairing->before->session;
    const struct session *after = pairing->after->session;
    while (!end_is_fault(before->end) && !end_is_fault(after->end)) {
        differ_compare(&pairing->differ, &before->frame, &after->frame);
        if (pairing->checker && !differ_has_found(&pairing->doubt) &&
            !checker_add(pairing->checker, &before->frame, error))
            return false;

        pairing->stopped = pairing->manner.stop_at_difference && differ_has_found(&pairing->differ);
        if (pairing->stopped || !can_go_on(pairing->before) || !can_go_on(pairing->after))
            return true;
        if (!advance(pairing, pairing->before, error) || !advance(pairing, pairing->after, error))
            return false;
    }

    /* There is nothing left to compare with, but the later build may yet have a fault of its own.
     */
    while (!pairing->manner.any_change && can_go_on(pairing->after)) {
        if (!advance(pairing, pairing->after, error))
            return false;
    }
    return true;
}

static struct run_end end_of(const struct session *session, const struct session *other,
                             bool complete)
{
    if (!complete || session->end != END_NONE)
        return (struct run_end){session->frame.number, session->end, session->fault.message};

    /* Where the other has finished, this one would have gone on. */
    bool outlasts = other->end == END_FINISHED;
    return (struct run_end){session->frame.number + outlasts, END_STOPPED, NULL};
}

static void conclude(struct pairing *pairing, bool complete, struct outcome *outcome)
{
    struct run_end before = end_of(pairing->before->session, pairing->after->session, complete);
    struct run_end after = end_of(pairing->after->session, pairing->before->session, complete);
    if (!end_is_fault(before.end)) {
        differ_conclude(&pairing->differ, before, after, outcome);
        return;
    }

    struct run_end compared = {before.frame - 1, END_NONE, NULL};
    bool both = pairing->manner.any_change && after.end == before.end;
    differ_conclude(&pairing->differ, compared, both ? compared : after, outcome);
    if (!pairing->manner.any_change)
        texts_add(&outcome->notes, "the baseline %s in frame %" PRIu64 ", so no more was compared",
                  end_name(before.end), before.frame);
    else if (!end_is_fault(after.end))
        outcome_end_differs(outcome, before.frame, end_name(before.end), "running");
}

static void note_moved_defaults(const struct header *before, const struct header *after,
                                struct texts *notes)
{
    for (size_t i = 0; i < after->setting_count; i++) {
        const struct recorded_setting *now = &after->settings[i];
        const struct recorded_setting *earlier = header_setting(before, now->name);
        if (earlier && !now->given && !recorded_settings_equal(earlier, now))
            texts_add(notes, "the default of %s moved from \"%s\" to \"%s\"", now->name,
                      earlier->text, now->text);
    }
}

static void open_doubt(struct pairing *pairing)
{
    const struct playback *baseline = pairing->before;
    struct error nothing_to_compare;
    if (pairing->manner.checks_baseline &&
        differ_init(&pairing->doubt, &baseline->trace->header.schema,
                    &baseline->session->header.schema, baseline->rules, false, &nothing_to_compare))
        pairing->checker = checker_open(baseline->trace, &pairing->doubt);
}

/* Two builds may agree and both be wrong, and a plain "match" would hide that. */
static void close_doubt(struct pairing *pairing, struct texts *notes)
{
    struct outcome found = {0};
    if (pairing->checker)
        differ_conclude(&pairing->doubt, (struct run_end){0}, (struct run_end){0}, &found);
    if (found.first.found)
        texts_add(notes, "the baseline itself differs from the recording, in %s",
                  found.first.field);
    outcome_free(&found);
    checker_close(pairing->checker);
    differ_free(&pairing->doubt);
}

void compare_playbacks(struct playback *before, struct playback *after, struct side_by_side manner,
                       struct outcome *outcome)
{
    struct pairing pairing = {.before = before, .after = after, .manner = manner};
    struct error error;
    outcome->build = after->session->header.build;
    note_moved_defaults(&before->session->header, &after->session->header, &outcome->notes);
    if (!differ_init(&pairing.differ, &before->session->header.schema,
                     &after->session->header.schema, after->rules, false, &error)) {
        outcome_fail(outcome, &error);
        return;
    }

    open_doubt(&pairing);
    bool ran = run_both(&pairing, &error);
    conclude(&pairing, ran && !pairing.stopped, outcome);
    close_doubt(&pairing, &outcome->notes);
    if (!ran)
        outcome_fail(outcome, &error);
    differ_free(&pairing.differ);
}

/* `later` is NULL if the later build did start. */
static void judge_failed_start(struct error *earlier, const struct error *later, bool any_change,
                               struct outcome *outcome)
{
    bool is_fault = verdict_exit_code(earlier->verdict) == 1;
    if (!any_change || !is_fault) {
        error_set(earlier, VERDICT_ERROR, "the baseline cannot run it: %s", earlier->message);
        earlier->no_module = false;
        outcome_fail(outcome, earlier);
    } else if (!later) {
        outcome_end_differs(outcome, 0, verdict_name(earlier->verdict), "running");
    } else if (later->verdict != earlier->verdict) {
        outcome_fail(outcome, later);
    }
}

/* A game that seeds itself from time() behaves alike in two runs that start together. */
static bool give_head_start(struct playback *playback, struct error *error)
{
    if (!session_send_ahead(playback->session, &playback->feed, error))
        return false;

    for (time_t second = time(NULL); time(NULL) == second;)
        usleep(CLOCK_POLL_MICROSECONDS);
    return true;
}

static bool start(const struct modules *modules, struct side_by_side manner,
                  struct playback *playback, struct error *error)
{
    bool started = job_play(manner.job, manner.job->trace, modules, playback, error);
    if (manner.last_frame > 0 && manner.last_frame < playback->feed.last_frame)
        playback->feed.last_frame = manner.last_frame;
    return started;
}

void compare_builds(const struct modules *before, const struct modules *after,
                    struct side_by_side manner, struct outcome *outcome)
{
    struct playback earlier, later;
    struct error earlier_error, later_error;
    bool has_earlier = start(before, manner, &earlier, &earlier_error) &&
                       (!manner.staggered || give_head_start(&earlier, &earlier_error));
    bool has_later = start(after, manner, &later, &later_error);
    outcome->against_baseline = true;

    if (!has_earlier)
        judge_failed_start(&earlier_error, has_later ? NULL : &later_error, manner.any_change,
                           outcome);
    else if (!has_later)
        outcome_fail(outcome, &later_error);
    else
        compare_playbacks(&earlier, &later, manner, outcome);

    playback_close(&earlier);
    playback_close(&later);
}
