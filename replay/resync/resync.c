#include "resync.h"

#include <inttypes.h>

#include "drift.h"
#include "pairing.h"
#include "yardstick.h"

struct study {
    struct pairing subject; /* the new build follows the old */
    struct yardstick yardstick;
    struct state_gauge states;
    bool end_flips[ROUNDINGS]; /* a mode made the game end in another frame: this one */
    uint64_t end_frames[ROUNDINGS];
};

/* For a run that must be exact. It fails with what was not. */
static bool check_exact(struct pairing_result *result, const char *who, struct error *reason)
{
    const struct outcome *outcome = &result->outcome;
    const struct difference *first = &outcome->first;
    if (outcome->message)
        return fail(reason, "%s", outcome->message);
    if (result->load_refused)
        return fail(reason, "%s refuses its own snapshot of frame %" PRIu64, who, first->frame - 1);
    if (first->found)
        return fail(reason,
                    "%s does not repeat itself from its own snapshots (frame %" PRIu64
                    ", %s): save() leaves something out, or load() needs a new game",
                    who, first->frame, first->field ? first->field : first->message);
    return result->loads > 0 || fail(reason, "%s gave no snapshot", who);
}

static bool open_study(struct study *study, struct error *reason)
{
    struct job *job = study->subject.job;
    const struct modules *builds[] = {study->subject.follower, study->subject.leader};
    bool good = true;
    for (size_t i = 0; good && i < COUNT_OF(builds); i++) {
        struct playback playback;
        good = job_play(job, job->trace, builds[i], &playback, reason) &&
               (playback.session->description.has_snapshots ||
                fail(reason, "the %s has no save() and load()", i ? "baseline" : "game"));
        if (good && i > 0)
            yardstick_init(&study->yardstick, &playback.session->header.schema);
        playback_close(&playback);
    }
    return good;
}

static struct pairing old_follows_old(struct study *study)
{
    struct pairing pairing = study->subject;
    pairing.follower = pairing.leader;
    pairing.states = &study->states;
    return pairing;
}

static bool check_control(struct study *study, struct error *reason)
{
    struct pairing control = old_follows_old(study);
    control.lesson = STATE_NOISE;
    control.stop_at_difference = true;

    struct pairing_result result = pairing_run(&control);
    bool exact = check_exact(&result, "the baseline", reason);
    outcome_free(&result.outcome);
    return exact;
}

/* A mode in which the game gives up teaches as far as it got. */
static bool learn_rounding(struct study *study, struct error *reason)
{
    struct pairing pairing = old_follows_old(study);
    pairing.lesson = STATE_ROUNDING;
    pairing.excuser = yardstick_learner(&study->yardstick);

    bool has_learned = false;
    for (pairing.rounding = ROUNDING_UPWARD; pairing.rounding < ROUNDINGS; pairing.rounding++) {
        struct pairing_result result = pairing_run(&pairing);
        const struct outcome *outcome = &result.outcome;
        yardstick_end_run(&study->yardstick);
        study->end_flips[pairing.rounding] = outcome->verdict == VERDICT_DIVERGED;
        study->end_frames[pairing.rounding] = outcome->first.frame;

        has_learned |= outcome->verdict <= VERDICT_DIVERGED;
        if (outcome->verdict > VERDICT_DIVERGED)
            error_set(reason, VERDICT_ERROR,
                      "the baseline does not run in other rounding modes: %s",
                      outcome->message ? outcome->message : outcome->fault.message);
        outcome_free(&result.outcome);
    }
    return has_learned;
}

/* Whether all that differs is an end that rounding has moved in the same way. */
static bool is_flipped_end(const struct study *study, const struct outcome *outcome)
{
    bool is_end = outcome->verdict == VERDICT_DIVERGED && outcome->channel_count == 0;
    for (enum rounding mode = ROUNDING_UPWARD; is_end && mode < ROUNDINGS; mode++) {
        if (study->end_flips[mode] && study->end_frames[mode] == outcome->first.frame)
            return true;
    }
    return false;
}

static bool check_same_form(const struct pairing_result *result, struct error *reason)
{
    if (result->outcome.message)
        return fail(reason, "%s", result->outcome.message);
    if (result->load_refused)
        return fail(reason, "the game refuses the baseline's snapshot of frame %" PRIu64,
                    result->outcome.fault.frame - 1);
    return result->snapshot_sizes[0] == result->snapshot_sizes[1] ||
           fail(reason, "the two builds' snapshots differ in size: %zu bytes, and now %zu",
                result->snapshot_sizes[0], result->snapshot_sizes[1]);
}

/* A real change shows in a free run as well, and no later. One that does not was made by loading:
 * two members of the saved state have changed places, say. */
static bool check_same_meaning(struct study *study, const struct difference *change,
                               struct error *reason)
{
    struct pairing free_run = study->subject;
    free_run.runs_freely = true;
    free_run.stop_at_difference = true;
    free_run.frame_count = change->frame + 1;
    free_run.excuser = yardstick_float_filter(&study->yardstick);

    struct pairing_result result = pairing_run(&free_run);
    bool shows = result.outcome.first.found;
    outcome_free(&result.outcome);
    return shows || fail(reason,
                         "the snapshots mean something else to the two builds: loading one changes "
                         "%s in frame %" PRIu64 ", where free runs agree",
                         change->field ? change->field : "the end", change->frame);
}

static void add_state_change(struct state_change change, struct outcome *outcome)
{
    if (!change.found || (outcome->first.found && outcome->first.frame <= change.frame))
        return;

    texts_add(&outcome->notes,
              "state that is saved but not published changes %sin frame %" PRIu64
              "; retick why names it",
              outcome->first.found ? "earlier, " : "", change.frame);
    if (outcome->first.found)
        return;

    outcome->verdict = VERDICT_DIVERGED;
    outcome->first = (struct difference){
        .found = true,
        .frame = change.frame,
        .last_frame = change.frame,
        .has_values = true,
        .field = change.of_size ? copy_text("snapshot.size")
                                : format_text("snapshot[%zu]", change.offset),
        .expected = {.kind = VALUE_UNSIGNED, .natural = change.before},
        .actual = {.kind = VALUE_UNSIGNED, .natural = change.after},
    };
}

/* Fills in the outcome of the new build as a follower. */
static bool examine(struct study *study, struct outcome *outcome, struct error *reason)
{
    struct pairing pairing = study->subject;
    pairing.excuser = yardstick_examiner(&study->yardstick);
    pairing.states = &study->states;
    pairing.lesson = STATE_EXAMINED;
    pairing.stop_at_difference = false;
    struct pairing_result result = pairing_run(&pairing);
    bool good = check_same_form(&result, reason);

    /* Which differences are changes is known only now that all have been counted. */
    if (good && yardstick_finds_change(&study->yardstick)) {
        outcome_free(&result.outcome);
        pairing = study->subject;
        pairing.excuser = yardstick_filter(&study->yardstick);
        result = pairing_run(&pairing);
    }
    *outcome = result.outcome;

    if (good && is_flipped_end(study, outcome)) {
        difference_free(&outcome->first);
        outcome->verdict = VERDICT_MATCH;
    }
    good = good && (!outcome->first.found || check_same_meaning(study, &outcome->first, reason));
    add_state_change(state_gauge_change(&study->states), outcome);
    return good;
}

/* What the free runs found gives way, but for a fault: these inputs do bring that about. */
static void adopt(struct outcome *outcome, struct outcome *resynced)
{
    struct difference fault = outcome->fault;
    enum verdict verdict = outcome->verdict;
    outcome->fault = (struct difference){0};
    outcome_take_findings(outcome, resynced);
    outcome_take_notes(outcome, resynced);
    if (fault.found && !outcome->fault.found)
        outcome_fault(outcome, verdict, fault.frame, fault.message);
    difference_free(&fault);
    outcome->resync = outcome->verdict == VERDICT_MATCH ? RESYNC_ROUNDING : RESYNC_CHANGED;
}

void compare_resynced(const struct modules *before, const struct modules *after,
                      struct side_by_side manner, struct outcome *outcome)
{
    struct drift drift = {0};
    manner.excuser = drift_watcher(&drift);
    compare_builds(before, after, manner, outcome);

    outcome->resync = outcome->verdict == VERDICT_MATCH ? RESYNC_IDENTICAL
                      : outcome->message                ? RESYNC_UNAVAILABLE
                                                        : RESYNC_CHANGED;
    if (outcome->resync != RESYNC_CHANGED || outcome->channel_count == 0) {
        drift_free(&drift);
        return;
    }

    struct study study = {
        .subject = {manner.job, before, after, .stop_at_difference = manner.stop_at_difference},
    };
    study.subject.yardstick = &study.yardstick;
    struct outcome resynced = {0};
    struct error reason;
    if (open_study(&study, &reason) && check_control(&study, &reason) &&
        learn_rounding(&study, &reason) && examine(&study, &resynced, &reason)) {
        adopt(outcome, &resynced);
    } else {
        outcome->resync = RESYNC_UNAVAILABLE;
        texts_add(&outcome->notes, "these are free runs, not resynced ones, as %s", reason.message);
        drift_hint(&drift, &outcome->notes);
    }

    outcome_free(&resynced);
    yardstick_free(&study.yardstick);
    state_gauge_free(&study.states);
    drift_free(&drift);
}

static bool excuse_all(void *context, const struct discrepancy *found)
{
    (void)context;
    (void)found;
    return true;
}

struct trace *capture_resynced(struct job *job, const struct modules *before,
                               const struct modules *after, uint64_t last_frame,
                               struct error *error)
{
    struct trace *trace = NULL;
    struct pairing_result result =
        pairing_run(&(struct pairing){job, before, after, .frame_count = last_frame + 1,
                                      .excuser = {excuse_all, NULL}, .capture = &trace});
    if (!trace)
        error_set(error, VERDICT_ERROR, "%s",
                  result.outcome.message ? result.outcome.message : result.outcome.fault.message);
    outcome_free(&result.outcome);
    return trace;
}
