/* A frame source: a stored trace, or a game that is fed inputs, over a range of frames. Whatever
 * steps through a run pulls it from one of these, a frame at a time:
 *
 *     while (source_next(&source, error) == PROGRESS_FRAME && source_frame(&source, &frame, error))
 *         use(&frame);
 */
#ifndef PLAYBACK_SOURCE_H
#define PLAYBACK_SOURCE_H

#include "capture.h"
#include "trace/cursor.h"

/* Zeroed gives every frame that the trace or the feed has. It borrows its pointers. */
struct source_options {
    uint64_t first_frame; /* of a game: its present frame, or the one after that */
    uint64_t frame_count; /* counted from frame 0; or 0 for no other limit than the run's own */

    /* The rest is for a game. */
    uint64_t snapshot_every;   /* 0 for as often as its header says */
    uint64_t pause_every;      /* after these frames the game is idle until the next is pulled */
    struct recorder *recorder; /* to get every frame, or NULL */
    struct capture *capture;   /* likewise */

    /* Called with each frame, and a few times a second without one. False ends the source. */
    bool (*watch)(void *context, const struct session *session, bool new_frame);
    void *context;
};

/* How a run stands after a frame. */
struct run_state {
    enum run_phase {
        RUN_GOES_ON, /* the trace has more frames */
        RUN_OPEN,    /* the game could go on, or be stopped here */
        RUN_UNKNOWN, /* the trace was cut off here */
        RUN_ENDED,
    } phase;
    enum end end;           /* if it has ended */
    const char *message;    /* of a fault, or NULL */
    const char *last_lines; /* likewise */
};

/* Zeroed is closed. */
struct source {
    /* For callers to read. */
    const struct header *header;
    const struct trace *trace; /* one of these two is NULL */
    struct session *session;
    uint64_t number; /* of the frame that was pulled last */
    bool stopped;    /* by its watch */

    struct source_options options;
    uint64_t next;
    uint64_t last;
    struct cursor *cursor;
    struct feed feed;
};

/* They borrow the trace or the session. With a `frame_count`, a game may outlast its feed's end. */
struct source source_of_trace(const struct trace *trace, struct source_options options);
struct source source_of_game(struct session *session, struct feed feed,
                             struct source_options options);
void source_close(struct source *source);

/* Moves to the next frame, and waits for it: never PROGRESS_WAITING. The frame in which a game
 * failed, crashed or hung is given too, with its inputs alone. */
enum progress source_next(struct source *source, struct error *error);

/* Pulls all that is left. */
bool source_run(struct source *source, struct error *error);

/* The present frame, until the next is pulled. A trace is decoded only when this asks for it. */
bool source_frame(struct source *source, struct frame *frame, struct error *error);

struct run_state source_state(const struct source *source);

/* False if the present frame ended the game with a fault. */
static inline bool source_frame_is_complete(const struct source *source)
{
    return source->trace ? source->number <= trace_last_complete_frame(source->trace)
                         : !end_is_fault(source->session->end);
}

#endif
