/* A live session, with the trace that it is recorded to and the inputs that are being set for it.
 * It starts anew, or goes on from a frame of another trace. Both of those wait for the game. */
#ifndef PLAYBACK_LIVE_SESSION_H
#define PLAYBACK_LIVE_SESSION_H

#include "inputs/inputs.h"
#include "playback.h"

/* It borrows all of these. */
struct live_session_options {
    struct launch launch;
    struct destination destination;
    const struct texts *assignments; /* NAME=VALUE */
    uint64_t seed;                   /* of a new one */
    bool pilot;                      /* one that goes on has it anyway if its trace did */
    bool drop_pilot; /* unless this is set. Its history then has the pilot's inputs as plain ones */
};

/* Zeroed is closed. The trace has the session's present frame, and a hidden name until
 * recorder_go_live(). */
struct live_session {
    struct session *session;
    struct recorder recorder;
    struct inputs *inputs;
};

/* Close it whether these succeed or not. */
bool live_session_start(struct live_session *live, const struct live_session_options *options,
                        struct error *error);

/* Where to go on from. */
struct origin {
    const struct trace *trace;
    uint64_t frame;
    bool replay;               /* from frame 0, even if there is a keyframe */
    const struct rules *rules; /* or NULL. Only its renames are of use here */

    /* Or NULL. A clone of the session that recorded the trace, at the frame or before it, to start
     * from in place of a keyframe. It is taken over, whatever happens. Not for a lean trace. */
    struct session *clone;
};

/* The new trace begins with the old one's frames, and never with a false history: it starts from a
 * keyframe and compares what it replays; if there is none or that differs, it replays from frame 0.
 * If that differs too, it fails. The outcome says why. */
bool live_session_resume(struct live_session *live, const struct live_session_options *options,
                         const struct origin *origin, struct outcome *outcome);

/* The frames after the present one, each of which goes into the trace as it is pulled. */
struct source live_session_source(struct live_session *live, struct feed feed,
                                  struct source_options options);

/* For an event loop, which polls the session itself. */
bool live_session_keep_frame(struct live_session *live, struct error *error);

/* Completes the trace, with the session's end. */
bool live_session_end(struct live_session *live, struct error *error);

void live_session_close(struct live_session *live);

#endif
