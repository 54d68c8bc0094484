#include "source.h"

#include <assert.h>

struct source source_of_trace(const struct trace *trace, struct source_options options)
{
    assert(!options.recorder && !options.watch);
    bool is_cut = options.frame_count > 0 && options.frame_count <= trace->last_frame;
    return (struct source){
        .header = &trace->header,
        .trace = trace,
        .options = options,
        .next = options.first_frame,
        .last = is_cut ? options.frame_count - 1 : trace->last_frame,
        .cursor = cursor_open(trace),
    };
}

struct source source_of_game(struct session *session, struct feed feed,
                             struct source_options options)
{
    assert(options.first_frame - session->frame.number <= 1);
    if (options.snapshot_every)
        session->header.keyframe_interval = options.snapshot_every;
    return (struct source){
        .header = &session->header,
        .session = session,
        .number = session->frame.number,
        .options = options,
        .next = options.first_frame,
        .last = options.frame_count > 0 ? options.frame_count - 1 : feed.last_frame,
        .feed = feed,
    };
}

void source_close(struct source *source)
{
    cursor_close(source->cursor);
    *source = (struct source){0};
}

static void tell_watch(struct source *source, bool new_frame)
{
    const struct source_options *options = &source->options;
    if (options->watch && !options->watch(options->context, source->session, new_frame))
        source->stopped = true;
}

/* How far ahead the game may run while the next frame is awaited. */
static uint64_t next_pause(const struct source *source)
{
    uint64_t every = source->options.pause_every;
    uint64_t pause = every ? (source->next + every - 1) / every * every : source->last;
    return pause < source->last ? pause : source->last;
}

static enum progress await_frame(struct source *source, struct error *error)
{
    struct recorder *recorder = source->options.recorder;
    enum progress progress;
    source->feed.last_frame = next_pause(source);
    while ((progress = session_next(source->session, &source->feed, error)) == PROGRESS_WAITING) {
        if (recorder && !recorder_tick(recorder, error))
            return PROGRESS_ERROR;
        tell_watch(source, false);
        if (source->stopped)
            return PROGRESS_DONE;
    }
    return progress;
}

static enum progress next_of_game(struct source *source, struct error *error)
{
    const struct session *session = source->session;
    struct recorder *recorder = source->options.recorder;
    enum progress progress =
        session->frame.number == source->next ? PROGRESS_FRAME : await_frame(source, error);
    if (progress != PROGRESS_FRAME)
        return progress;

    assert(session->frame.number == source->next);
    if (recorder &&
        !recorder_add(recorder, &session->frame, &session->snapshot, session->end, error))
        return PROGRESS_ERROR;
    if (source->options.capture && !capture_add(source->options.capture, session, error))
        return PROGRESS_ERROR;
    tell_watch(source, true);
    return PROGRESS_FRAME;
}

enum progress source_next(struct source *source, struct error *error)
{
    if (source->stopped || source->next > source->last)
        return PROGRESS_DONE;

    enum progress progress = source->trace ? PROGRESS_FRAME : next_of_game(source, error);
    if (progress == PROGRESS_FRAME)
        source->number = source->next++;
    return progress;
}

bool source_run(struct source *source, struct error *error)
{
    if (source->trace && source->next < source->last)
        source->next = source->last;

    enum progress progress;
    while ((progress = source_next(source, error)) == PROGRESS_FRAME)
        continue;
    return progress == PROGRESS_DONE;
}

bool source_frame(struct source *source, struct frame *frame, struct error *error)
{
    if (source->trace)
        return cursor_frame(source->cursor, source->number, frame, error);

    *frame = source->session->frame;
    return true;
}

struct run_state source_state(const struct source *source)
{
    const struct trace *trace = source->trace;
    const struct session *session = source->session;
    if (!trace && session->end == END_NONE)
        return (struct run_state){.phase = RUN_OPEN};
    if (!trace)
        return (struct run_state){RUN_ENDED, session->end, session->fault.message,
                                  session->fault.last_lines};
    if (source->number < trace->last_frame)
        return (struct run_state){.phase = RUN_GOES_ON};
    return (struct run_state){trace->end == END_NONE ? RUN_UNKNOWN : RUN_ENDED, trace->end,
                              trace->end_message, NULL};
}
