#include "lockstep.h"

#include <assert.h>
#include <inttypes.h>

#include "comparer.h"
#include "trace/format.h"

struct lockstep {
    struct source *expected;
    struct source *actual;
    struct lockstep_options options;
    struct comparer comparer;

    /* The expected run against `options.reference`. The source is closed if there is none. */
    struct source reference;
    struct comparer reference_comparer;

    /* The last frame that both runs got to, and how each stood after it. */
    bool has_met;
    uint64_t frame;
    struct run_state states[2];
};

enum stop {
    STOP_AT_END, /* of either run */
    STOP_AT_DIFFERENCE,
    STOP_BY_CALLER,
    STOP_BY_ERROR,
};

static void open_reference(struct lockstep *lockstep)
{
    const struct lockstep_options *options = &lockstep->options;
    struct error nothing_to_compare;
    lockstep->reference = source_of_trace(options->reference, (struct source_options){0});
    if (!comparer_open(&lockstep->reference_comparer, &lockstep->reference, lockstep->expected,
                       (struct differ_options){.rules = options->rules}, &nothing_to_compare))
        source_close(&lockstep->reference);
}

static bool check_reference(struct lockstep *lockstep, struct error *error)
{
    struct source *reference = &lockstep->reference;
    return !reference->trace || differ_has_found(&lockstep->reference_comparer.differ) ||
           source_next(reference, error) != PROGRESS_FRAME ||
           !source_frame_is_complete(reference) ||
           comparer_add_frame(&lockstep->reference_comparer, error);
}

/* Two builds may agree and both be wrong, and a plain "match" would hide that. */
static void close_reference(struct lockstep *lockstep, struct texts *notes)
{
    if (!lockstep->reference.trace)
        return;

    struct outcome found = {0};
    comparer_finish(&lockstep->reference_comparer, false, &(struct error){0});
    differ_report(&lockstep->reference_comparer.differ, lockstep->frame, &found);
    if (found.first.found)
        texts_add(notes, "the baseline itself differs from the recording, in %s",
                  found.first.field);
    outcome_free(&found);
    comparer_close(&lockstep->reference_comparer);
    source_close(&lockstep->reference);
}

static enum progress pull_both(struct lockstep *lockstep, struct error *error)
{
    enum progress progress = source_next(lockstep->expected, error);
    if (progress == PROGRESS_FRAME)
        progress = source_next(lockstep->actual, error);
    if (progress != PROGRESS_FRAME)
        return progress;

    assert(lockstep->expected->number == lockstep->actual->number);
    lockstep->has_met = true;
    lockstep->frame = lockstep->actual->number;
    lockstep->states[SIDE_RECORDED] = source_state(lockstep->expected);
    lockstep->states[SIDE_ACTUAL] = source_state(lockstep->actual);
    return PROGRESS_FRAME;
}

static bool either_is_at_fault(const struct lockstep *lockstep)
{
    return end_is_fault(lockstep->states[SIDE_RECORDED].end) ||
           end_is_fault(lockstep->states[SIDE_ACTUAL].end);
}

/* Digests tell only at the end of a chunk, so a comparison by them goes on to there. */
static bool may_stop_at_difference(const struct lockstep *lockstep)
{
    const struct differ *differ = &lockstep->comparer.differ;
    return lockstep->options.stop_at_difference &&
           (differ->next_frame > lockstep->frame || (lockstep->frame + 1) % CHUNK_FRAMES == 0) &&
           differ_has_found(differ);
}

static enum stop compare_frames(struct lockstep *lockstep, struct error *error)
{
    const struct lockstep_options *options = &lockstep->options;
    for (;;) {
        enum progress progress = pull_both(lockstep, error);
        if (progress == PROGRESS_ERROR)
            return STOP_BY_ERROR;
        if (progress == PROGRESS_DONE || either_is_at_fault(lockstep))
            return STOP_AT_END;

        if (!comparer_add_frame(&lockstep->comparer, error) || !check_reference(lockstep, error))
            return STOP_BY_ERROR;
        if (may_stop_at_difference(lockstep))
            return STOP_AT_DIFFERENCE;
        if (lockstep->states[SIDE_RECORDED].end != END_NONE ||
            lockstep->states[SIDE_ACTUAL].end != END_NONE)
            return STOP_AT_END;
        if (options->between_frames && !options->between_frames(options->context, lockstep->frame))
            return STOP_BY_CALLER;
    }
}

static const char *state_name(struct run_state state)
{
    return state.phase == RUN_ENDED ? end_name(state.end) : "running";
}

/* A game that has not ended is as good as a trace that was stopped there, or one that goes on. */
static bool states_agree(struct run_state a, struct run_state b)
{
    if (a.phase == RUN_UNKNOWN || b.phase == RUN_UNKNOWN)
        return true;
    if (a.phase == RUN_OPEN || b.phase == RUN_OPEN)
        return a.end <= END_STOPPED && b.end <= END_STOPPED;
    return a.end == b.end;
}

static void take_fault(struct outcome *outcome, struct run_state state, uint64_t frame)
{
    outcome_fault(outcome, end_verdict(state.end), frame, state.message);
    outcome_add_last_lines(outcome, state.last_lines);
}

static void compare_ends(const struct lockstep *lockstep, struct outcome *outcome)
{
    struct run_state expected = lockstep->states[SIDE_RECORDED];
    struct run_state actual = lockstep->states[SIDE_ACTUAL];
    bool must_repeat = lockstep->options.faults_must_repeat;
    uint64_t frame = lockstep->frame;

    if (must_repeat && end_is_fault(actual.end) && actual.end == expected.end)
        texts_add(&outcome->notes, "both %s in frame %" PRIu64, end_name(actual.end), frame);
    else if (end_is_fault(actual.end))
        take_fault(outcome, actual, frame);
    else if (end_is_fault(expected.end) && !must_repeat && lockstep->expected->trace)
        texts_add(&outcome->notes, "the game %s in frame %" PRIu64 " when recorded, but not now",
                  end_name(expected.end), frame);
    else if (end_is_fault(expected.end) && !must_repeat)
        texts_add(&outcome->notes, "the baseline %s in frame %" PRIu64 ", so no more was compared",
                  end_name(expected.end), frame);
    else if (!states_agree(expected, actual))
        outcome_end_differs(outcome, frame, state_name(expected), state_name(actual));
}

static bool run_to_end(struct source *source, struct outcome *outcome, struct error *error)
{
    if (!source_run(source, error))
        return false;

    struct run_state state = source_state(source);
    if (end_is_fault(state.end))
        take_fault(outcome, state, source->number);
    return true;
}

/* With nothing left to compare with, the actual run may yet have a fault of its own. */
static bool finish_actual(struct lockstep *lockstep, struct outcome *outcome, struct error *error)
{
    bool is_over = lockstep->states[SIDE_ACTUAL].phase == RUN_ENDED ||
                   lockstep->options.stop_with_expected ||
                   (lockstep->options.stop_at_difference && outcome->first.found);
    return is_over || run_to_end(lockstep->actual, outcome, error);
}

static void conclude(struct lockstep *lockstep, enum stop stop, struct outcome *outcome,
                     struct error *error)
{
    bool unfinished = either_is_at_fault(lockstep);
    bool sound = stop != STOP_BY_ERROR && comparer_finish(&lockstep->comparer, unfinished, error);
    differ_report(&lockstep->comparer.differ, lockstep->frame - unfinished, outcome);
    if (sound && stop == STOP_AT_END) {
        compare_ends(lockstep, outcome);
        sound = finish_actual(lockstep, outcome, error);
    }

    if (sound && stop != STOP_BY_CALLER &&
        (lockstep->expected->stopped || lockstep->actual->stopped))
        sound = fail(error, "interrupted");
    if (!sound)
        outcome_fail(outcome, error);
    else if (stop != STOP_BY_CALLER)
        differ_judge(&lockstep->comparer.differ, outcome);
}

void lockstep_compare(struct source *expected, struct source *actual,
                      struct lockstep_options options, struct outcome *outcome)
{
    assert(options.rules && expected->next == actual->next);
    struct lockstep lockstep = {.expected = expected, .actual = actual, .options = options};
    struct differ_options comparing = {options.rules, options.compare_inputs,
                                       options.doubt_is_difference, actual->next, options.excuser};
    struct error error;
    if (!comparer_open(&lockstep.comparer, expected, actual, comparing, &error)) {
        outcome_fail(outcome, &error);
        return;
    }
    if (options.reference)
        open_reference(&lockstep);

    enum stop stop = compare_frames(&lockstep, &error);
    if (!lockstep.has_met && stop != STOP_BY_ERROR)
        error_set(&error, VERDICT_ERROR, "there is no frame to compare");
    if (lockstep.has_met)
        conclude(&lockstep, stop, outcome, &error);
    else
        outcome_fail(outcome, &error);

    close_reference(&lockstep, &outcome->notes);
    comparer_close(&lockstep.comparer);
}

void run_alone(struct source *source, struct outcome *outcome)
{
    struct error error;
    if (run_to_end(source, outcome, &error))
        outcome_pass(outcome);
    else
        outcome_fail(outcome, &error);
}
