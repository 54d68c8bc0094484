#include "split.h"

#include <inttypes.h>

#include "os/clock.h"
#include "replay/suite/schedule.h"

struct split {
    struct suite *suite;
    const struct suite_entry *entry;
    const struct modules *modules;
    struct stretches stretches;

    struct outcome *parts;
    size_t count;
    atomic_size_t matched;
    atomic_bool failed;
    struct error obstacle; /* written by the part that failed first */
};

struct part {
    struct job job;
    struct playback playback;
    const struct place *start; /* keyframes; NULL at the ends of the trace */
    const struct place *end;
    struct cursor *cursor;
    struct buffer state;
};

struct split *split_open(struct suite *suite, const struct suite_entry *entry,
                         const struct modules *modules, size_t most_parts)
{
    struct split *split = allocate(1, sizeof *split);
    struct stretches all = {0, entry->stretches};
    split->suite = suite;
    split->entry = entry;
    split->modules = modules;
    split->stretches =
        entry->shared ? stretches_share(all, suite->shard.number - 1, suite->shard.count) : all;

    size_t stretch_count = split->stretches.end - split->stretches.first;
    split->count = stretch_count < most_parts ? stretch_count : most_parts;
    split->parts = allocate(split->count, sizeof *split->parts);
    return split;
}

void split_close(struct split *split)
{
    if (!split)
        return;

    for (size_t i = 0; i < split->count; i++)
        outcome_free(&split->parts[i]);
    free(split->parts);
    free(split);
}

size_t split_part_count(const struct split *split)
{
    return split->count;
}

const char *split_obstacle(const struct split *split)
{
    return split->obstacle.message;
}

static bool read_keyframe(struct part *part, const struct place *keyframe, struct frame *frame,
                          struct error *error)
{
    return trace_read_keyframe(part->job.trace, keyframe, &part->state, error) &&
           cursor_frame(part->cursor, keyframe->number, frame, error);
}

static bool go_to_start(struct part *part, struct error *error)
{
    struct session *session = part->playback.session;
    struct frame frame;
    if (!schema_equal(&part->job.trace->header.schema, &session->header.schema))
        return fail(error, "its channels are not those of this build");
    if (!part->start)
        return trace_check_keyframes(part->job.trace, error);

    return read_keyframe(part, part->start, &frame, error) &&
           (session_restore(session, &frame, &part->state) ||
            fail(error, "its keyframe of frame %" PRIu64 " did not load", frame.number));
}

static bool compare_frames(struct part *part, struct outcome *outcome, struct error *error)
{
    struct job *job = &part->job;
    struct source_options range = {
        .first_frame = part->start ? part->start->number + 1 : 0,
        .frame_count = part->end ? part->end->number + 1 : 0,
        .watch = job_watch,
        .context = job,
    };
    uint64_t last = part->end ? part->end->number : job->trace->last_frame;
    job->reported = (double)range.first_frame / (double)job->trace->last_frame;
    playback_verify(&part->playback, range, (struct lockstep_options){.stop_at_difference = true},
                    outcome);
    outcome->what_if = job_is_what_if(job, &part->playback);
    return outcome->verdict == VERDICT_MATCH ||
           fail(error, "frames %" PRIu64 " to %" PRIu64 " did not match as a part of their own",
                range.first_frame, last);
}

/* Held rows count even where a rule lets them differ, since the next part takes the recorded ones.
 */
static bool check_end(struct part *part, struct error *error)
{
    const struct session *session = part->playback.session;
    const struct schema *schema = &session->header.schema;
    struct frame frame;
    if (!read_keyframe(part, part->end, &frame, error))
        return false;

    bool same = session->frame.number == frame.number && part->state.size > 0 &&
                session->snapshot.size == part->state.size &&
                memcmp(session->snapshot.data, part->state.data, part->state.size) == 0;
    for (uint32_t i = 0; same && i < schema->count; i++)
        same = !schema->channels[i].held ||
               rows_equal(&schema->channels[i], &frame.channels[i], &session->frame.channels[i]);
    return same ||
           fail(error, "the state after frame %" PRIu64 " is not its keyframe's, byte for byte",
                frame.number);
}

static bool open_part(struct part *part, struct split *split, size_t number, struct error *error)
{
    const struct trace *trace = part->job.trace;
    if (trace_stretches(trace) != split->entry->stretches)
        return fail(error, "it was replaced meanwhile");

    struct stretches own = stretches_share(split->stretches, number, split->count);
    part->start = trace_stretch_start(trace, own.first);
    part->end = trace_stretch_start(trace, own.end);
    part->cursor = cursor_open(trace);

    struct playback_options options = job_playback_options(&part->job);
    options.launch.cancelled = &split->failed;
    options.launch.quiet = true;
    return job_play_with(&part->job, trace, split->modules, options, &part->playback, error);
}

static bool run_part(struct split *split, size_t number, struct error *error)
{
    struct outcome *outcome = &split->parts[number];
    double start = clock_seconds();
    struct part part = {0};
    bool good = (job_open(&part.job, split->suite, split->entry, outcome) ||
                 fail(error, "it did not open")) &&
                open_part(&part, split, number, error) && go_to_start(&part, error) &&
                compare_frames(&part, outcome, error) && (!part.end || check_end(&part, error)) &&
                session_quit(part.playback.session, error);

    buffer_free(&part.state);
    cursor_close(part.cursor);
    playback_close(&part.playback);
    part.job.reported = 1; /* it has reported its own frames */
    job_close(&part.job);
    outcome->seconds = clock_seconds() - start;
    return good;
}

static bool join_parts(struct split *split, struct outcome *outcome, struct error *error)
{
    struct outcome *first = &split->parts[0];
    for (size_t i = 1; i < split->count; i++) {
        if (split->parts[i].build != first->build || !outcome_append(first, &split->parts[i]))
            return fail(error, "its parts did not run on one build");
    }
    *outcome = *first;
    *first = (struct outcome){0};
    outcome->is_part = split->entry->shared;
    return true;
}

enum split_result split_run_part(struct split *split, size_t part, struct outcome *outcome)
{
    struct error error;
    if (split->failed)
        return SPLIT_PENDING;
    if (run_part(split, part, &error)) {
        if (++split->matched < split->count)
            return SPLIT_PENDING;
        if (join_parts(split, outcome, &error))
            return SPLIT_MATCHED;
    }

    if (atomic_exchange(&split->failed, true))
        return SPLIT_PENDING;
    split->obstacle = error;
    return SPLIT_FAILED;
}
