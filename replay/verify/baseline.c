#include "baseline.h"

#include <time.h>
#include <unistd.h>

#define CLOCK_POLL_MICROSECONDS 10000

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

void compare_playbacks(struct playback *before, struct playback *after, struct side_by_side manner,
                       struct outcome *outcome)
{
    struct source_options range = {
        .watch = manner.job ? job_watch : NULL,
        .context = manner.job,
    };
    if (manner.last_frame > 0 && manner.last_frame < after->trace->last_frame)
        range.frame_count = manner.last_frame + 1;

    struct source earlier = playback_source(before, range);
    struct source later = playback_source(after, range);
    outcome->build = later.header->build;
    outcome->baseline_build = earlier.header->build;
    note_moved_defaults(earlier.header, later.header, &outcome->notes);

    struct lockstep_options options = {
        .rules = after->rules,
        .excuser = manner.excuser,
        .stop_at_difference = manner.stop_at_difference,
        .faults_must_repeat = manner.any_change,
        .reference = manner.checks_baseline ? before->trace : NULL,
    };
    lockstep_compare(&earlier, &later, options, outcome);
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
    } else {
        texts_add(&outcome->notes, "both %s in frame 0", verdict_name(later->verdict));
        outcome_pass(outcome);
    }
}

/* A game that seeds itself from time() behaves alike in two runs that start together. */
static bool give_head_start(struct playback *playback, uint64_t last_frame, struct error *error)
{
    struct feed feed = playback->feed;
    if (last_frame > 0 && last_frame < feed.last_frame)
        feed.last_frame = last_frame;
    if (!session_send_ahead(playback->session, &feed, error))
        return false;

    for (time_t second = time(NULL); time(NULL) == second;)
        usleep(CLOCK_POLL_MICROSECONDS);
    return true;
}

void compare_builds(const struct modules *before, const struct modules *after,
                    struct side_by_side manner, struct outcome *outcome)
{
    struct job *job = manner.job;
    struct playback earlier, later;
    struct error earlier_error, later_error;
    bool has_earlier =
        job_play(job, job->trace, before, &earlier, &earlier_error) &&
        (!manner.staggered || give_head_start(&earlier, manner.last_frame, &earlier_error));
    bool has_later = job_play(job, job->trace, after, &later, &later_error);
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
