/* live_session_resume(): gets a new session to a frame of an old trace. */
#include "live_session.h"

#include <assert.h>
#include <inttypes.h>

#include "trace/format.h"

static const struct lockstep_options until_difference = {.stop_at_difference = true};

/* One try at getting a session to the frame where it is to go on. */
struct attempt {
    const struct live_session_options *options;
    const struct origin *origin;
    struct playback_options playback_options;
    struct playback playback;
    struct recorder recorder;
};

static void abandon(struct attempt *attempt)
{
    recorder_close(&attempt->recorder);
    playback_close(&attempt->playback);
}

/* The new trace then has other channels than the old one, so nothing can be copied. */
static bool changes_pilot(const struct attempt *attempt)
{
    return attempt->playback_options.add_pilot || attempt->playback_options.drop_pilot;
}

static bool open_playback(struct attempt *attempt, struct error *error)
{
    abandon(attempt);
    return playback_open(&attempt->playback, attempt->origin->trace, &attempt->playback_options,
                         error);
}

/* Without settings, it embeds no files. */
static bool open_recorder(struct attempt *attempt, const struct settings *settings,
                          struct error *error)
{
    struct header *header = &attempt->playback.session->header;
    header->chained |= attempt->origin->trace->header.chained; /* its chunks may be copied */
    return recorder_open(&attempt->recorder, &attempt->options->destination, header, settings,
                         error);
}

/* Copies the frames up to the last, with the keyframes among them, and leaves that frame, and its
 * state if it has a keyframe. */
static bool copy_history(struct attempt *attempt, uint64_t last, struct cursor *cursor,
                         struct frame *frame, struct buffer *state, struct error *error)
{
    const struct trace *trace = attempt->origin->trace;
    const struct places *keyframes = &trace->index.keyframes;
    bool keep_keyframes = attempt->playback.session->header.keyframe_interval != 0;

    /* Whole chunks need no decoding, unless a lean trace is to be made of them. */
    const struct place *chunk = attempt->options->destination.lean || trace->header.lean
                                    ? trace->index.chunks.items
                                    : places_find(&trace->index.chunks, last);
    if (!writer_copy_history(attempt->recorder.writer, trace, chunk, error))
        return false;

    for (uint64_t number = chunk->number; number <= last; number++) {
        state->size = 0;
        const struct place *keyframe = places_find(keyframes, number);
        if (keyframe && keyframe->number == number &&
            !trace_read_keyframe(trace, keyframe, state, error))
            return false;
        if (!cursor_frame(cursor, number, frame, error) ||
            !recorder_add(&attempt->recorder, frame, keep_keyframes ? state : &(struct buffer){0},
                          END_NONE, error))
            return false;
    }
    return true;
}

static bool restore(struct attempt *attempt, const struct place *keyframe)
{
    struct cursor *cursor = cursor_open(attempt->origin->trace);
    struct buffer state = {0};
    struct frame frame;
    struct error ignored; /* the replay from frame 0 will meet it again, if it matters */

    bool restored = open_recorder(attempt, &attempt->playback.settings, &ignored) &&
                    copy_history(attempt, keyframe->number, cursor, &frame, &state, &ignored) &&
                    session_restore(attempt->playback.session, &frame, &state);
    buffer_free(&state);
    cursor_close(cursor);
    return restored;
}

/* Replays from where the session is to the frame. True if that matches the trace. */
static bool catch_up(struct attempt *attempt)
{
    uint64_t present = attempt->playback.session->frame.number;
    assert(present <= attempt->origin->frame);
    if (present == attempt->origin->frame)
        return true;

    struct outcome outcome = {0};
    struct source_options range = {
        .first_frame = present + 1,
        .frame_count = attempt->origin->frame + 1,
        .recorder = &attempt->recorder,
    };
    playback_verify(&attempt->playback, range, until_difference, &outcome);
    bool matched = outcome.verdict == VERDICT_MATCH;
    outcome_free(&outcome);
    return matched;
}

/* A clone's history is the trace's own, so only what is replayed after it needs comparing. */
static bool try_clone(struct attempt *attempt, struct outcome *outcome)
{
    const struct origin *origin = attempt->origin;
    struct session *clone = origin->clone;
    if (!clone)
        return false;
    assert(!origin->trace->header.lean && !origin->replay && !changes_pilot(attempt));

    struct cursor *cursor = cursor_open(origin->trace);
    struct buffer state = {0};
    struct frame frame;
    struct error ignored; /* the next try will meet it again, if it matters */
    bool there = playback_adopt(&attempt->playback, origin->trace, &attempt->playback_options,
                                clone, &ignored) &&
                 open_recorder(attempt, NULL, &ignored) &&
                 writer_copy_files(attempt->recorder.writer, origin->trace, &ignored) &&
                 copy_history(attempt, clone->frame.number, cursor, &frame, &state, &ignored) &&
                 catch_up(attempt);
    buffer_free(&state);
    cursor_close(cursor);

    if (there)
        outcome_pass(outcome);
    return there;
}

/* Returns why the keyframe is of no use, or NULL if the session has got to the frame from it. */
static const char *go_from_keyframe(struct attempt *attempt, const struct place *keyframe)
{
    struct error ignored; /* the replay from frame 0 will meet it again */
    if (!open_playback(attempt, &ignored) || !playback_is_same_build(&attempt->playback))
        return "its keyframes are those of another build, or of other settings";
    if (!restore(attempt, keyframe))
        return "its keyframe did not load";

    return catch_up(attempt) ? NULL
                             : "the game went another way from its keyframe (see retick check)";
}

/* The keyframe lies before the frame, so that there is always something to compare. */
static bool try_keyframe(struct attempt *attempt, struct outcome *outcome)
{
    const struct origin *origin = attempt->origin;
    const struct place *keyframe =
        origin->frame ? places_find(&origin->trace->index.keyframes, origin->frame - 1) : NULL;
    if (origin->replay || changes_pilot(attempt) ||
        (!keyframe && origin->frame <= DEFAULT_KEYFRAME_INTERVAL))
        return false;

    const char *obstacle =
        keyframe ? go_from_keyframe(attempt, keyframe) : "it has no keyframe before that frame";
    if (obstacle)
        texts_add(&outcome->notes, "%s was replayed from frame 0, as %s", origin->trace->path,
                  obstacle);
    else
        outcome_pass(outcome);
    return !obstacle;
}

/* Compares without recording, up to the end of the frame's chunk if only digests can tell. */
static bool check_history(struct attempt *attempt, struct outcome *outcome, struct error *error)
{
    const struct trace *trace = attempt->origin->trace;
    struct playback_options wanted = attempt->playback_options;
    attempt->playback_options.add_pilot = attempt->playback_options.drop_pilot = false;
    bool opened = open_playback(attempt, error);
    attempt->playback_options = wanted;
    if (!opened)
        return false;

    const struct places *chunks = &trace->index.chunks;
    const struct place *next = places_find(chunks, attempt->origin->frame) + 1;
    struct source_options range = {.frame_count = attempt->origin->frame + 1};
    if (trace->header.lean)
        range.frame_count = next < chunks->items + chunks->count ? next->number : 0;
    playback_verify(&attempt->playback, range, until_difference, outcome);
    return true;
}

static bool replay_history(struct attempt *attempt, struct outcome *outcome, struct error *error)
{
    bool two_passes = attempt->origin->trace->header.lean || changes_pilot(attempt);
    if (two_passes && !check_history(attempt, outcome, error))
        return false;
    if (two_passes && outcome->verdict != VERDICT_MATCH)
        return true;
    if (!open_playback(attempt, error) ||
        !open_recorder(attempt, &attempt->playback.settings, error))
        return false;

    struct source_options range = {
        .frame_count = attempt->origin->frame + 1,
        .recorder = &attempt->recorder,
    };
    if (two_passes) {
        struct source source = playback_source(&attempt->playback, range);
        run_alone(&source, outcome);
    } else {
        playback_verify(&attempt->playback, range, until_difference, outcome);
    }
    return true;
}

/* Nothing that is compared may be passed over: that would be a false history. */
static void take_usable_rules(struct rules *usable, const struct origin *origin)
{
    *usable = (struct rules){.borrowed = true};
    for (size_t i = 0; origin->rules && i < origin->rules->count; i++) {
        struct rule *rule = origin->rules->items[i];
        if (rule->kind == RULE_RENAME)
            *APPEND(usable->items, usable->count) = rule;
    }
}

static bool check_assignments(const struct attempt *attempt, struct error *error)
{
    const struct texts *assignments = attempt->options->assignments;
    struct settings trial;
    settings_init(&trial, &attempt->playback.session->description);

    /* Playback passes over those that the game does not have. This explains them. */
    bool good = true;
    for (size_t i = 0; good && assignments && i < assignments->count; i++)
        good = settings_can_assign(trial.description, assignments->items[i]) ||
               settings_assign(&trial, assignments->items[i], error);
    settings_free(&trial);
    return good;
}

static void take_over(struct live_session *live, struct attempt *attempt)
{
    struct session *session = attempt->playback.session;
    settings_free(&attempt->playback.settings);
    *live = (struct live_session){session, attempt->recorder, inputs_open(&session->header.schema)};
    inputs_inherit(live->inputs, &session->frame);
    attempt->playback.session = NULL;
    attempt->recorder = (struct recorder){0};
}

bool live_session_resume(struct live_session *live, const struct live_session_options *options,
                         const struct origin *origin, struct outcome *outcome)
{
    const struct trace *trace = origin->trace;
    struct rules rules;
    take_usable_rules(&rules, origin);
    struct attempt attempt = {
        .options = options,
        .origin = origin,
        .playback_options = {options->launch, &rules, options->assignments,
                             .add_pilot = options->pilot && !trace->header.schema.pilot,
                             .drop_pilot = options->drop_pilot && trace->header.schema.pilot},
    };
    *live = (struct live_session){0};
    outcome_describe(outcome, trace);

    assert(!origin->clone || origin->frame <= trace_last_complete_frame(trace));
    struct error error;
    bool judged = origin->frame <= trace_last_complete_frame(trace)
                      ? try_clone(&attempt, outcome) || try_keyframe(&attempt, outcome) ||
                            replay_history(&attempt, outcome, &error)
                      : fail(&error, "there is no complete frame %" PRIu64 ": the last is %" PRIu64,
                             origin->frame, trace_last_complete_frame(trace));
    if (!judged || !check_assignments(&attempt, &error))
        outcome_fail(outcome, &error);

    if (outcome->verdict == VERDICT_MATCH)
        take_over(live, &attempt);
    abandon(&attempt);
    rules_free(&rules);
    return outcome->verdict == VERDICT_MATCH;
}
