/* A session set up as a trace's was, and fed its inputs. The pilot, if it was on, runs in their
 * shadow: it proposes and forecasts, but does not drive. */
#ifndef PLAYBACK_PLAYBACK_H
#define PLAYBACK_PLAYBACK_H

#include "compare/checker.h"
#include "recorded_inputs.h"
#include "recorder.h"
#include "session/session.h"

/* It borrows all of these. */
struct playback_options {
    struct launch launch;
    const struct rules *rules;
    const struct texts
        *assignments; /* NAME=VALUE. Those for other games' settings are passed over */
    bool add_pilot;   /* even if the trace had none */
};

/* Zeroed is closed. */
struct playback {
    const struct trace *trace;
    const struct rules *rules;
    struct session *session; /* at frame 0, once opened */
    struct settings settings;
    struct recorded_inputs *inputs;
    struct feed feed; /* to the trace's last frame. The caller may change that, and who drives */
    struct texts notes;
};

/* Close it whether this succeeds or not. */
bool playback_open(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error);
void playback_close(struct playback *playback);

/* The two halves of playback_open(). After session_reset(), the second starts it over. */
bool playback_load(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error);
bool playback_create(struct playback *playback, bool add_pilot, struct error *error);

/* Whether the build and its settings are just those of the trace, so that its keyframes are good.
 */
bool playback_is_same_build(const struct playback *playback);

/* What to do with each frame of a playback. Zeroed only compares. */
struct playback_tasks {
    bool no_comparison;
    bool stop_at_difference;
    bool digests_decide; /* one that differs is a difference, even where a tolerance might allow it
                          */
    bool restored;       /* the session's present frame came from the trace: go on after it */
    struct recorder *recorder; /* to get every frame, or NULL */

    /* Called with each frame, and a few times a second without one. False stops the run. */
    bool (*watch)(void *context, const struct session *session, bool new_frame);
    void *context;
};

/* Runs to the end of the feed or of the game, and adds what it finds to the outcome. */
void playback_run(struct playback *playback, const struct playback_tasks *tasks,
                  struct outcome *outcome);

#endif
