/* A session set up as a trace's was, and fed its inputs. The pilot, if it was on, runs in their
 * shadow: it proposes and forecasts, but does not drive. */
#ifndef PLAYBACK_PLAYBACK_H
#define PLAYBACK_PLAYBACK_H

#include "lockstep.h"
#include "recorded_inputs.h"

/* It borrows all of these. */
struct playback_options {
    struct launch launch;
    const struct rules *rules;

    /* NAME=VALUE. Those for other games' settings are passed over. */
    const struct texts *assignments;

    bool add_pilot;    /* even if the trace had none */
    bool drop_pilot;   /* even if it had one */
    bool pilot_drives; /* if it is on, instead of the recorded inputs */
    bool no_keyframes; /* save() is not called where it was when the trace was recorded */

    /* If not 0, the process first plays so many frames in a session that it then destroys. */
    uint64_t earlier_frame_count;

    /* Other inputs than the trace's, in its schema, and the last frame that they are for. */
    input_source *inputs;
    void *inputs_context;
    uint64_t inputs_last_frame;
};

/* Zeroed is closed. It is for callers to read. */
struct playback {
    const struct trace *trace;
    const struct rules *rules;
    struct session *session; /* at frame 0, once opened */
    struct settings settings;
    struct recorded_inputs *inputs;
    struct feed feed;
    struct playback_options options;
    struct texts notes;
    bool earlier_failed; /* the earlier session did not live to its end */
    bool is_what_if;     /* it was given a setting that is not the recorded one */
};

/* Close it whether this succeeds or not. */
bool playback_open(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error);
void playback_close(struct playback *playback);

/* The two halves of playback_open(). */
bool playback_load(struct playback *playback, const struct trace *trace,
                   const struct playback_options *options, struct error *error);
bool playback_create(struct playback *playback, struct error *error);

/* In place of playback_open(): takes over a session that is a clone of the trace's own, at any
 * frame. It has no `settings`. */
bool playback_adopt(struct playback *playback, const struct trace *trace,
                    const struct playback_options *options, struct session *clone,
                    struct error *error);

/* Whether the build and its settings are just those of the trace, so that its keyframes are good.
 */
bool playback_is_same_build(const struct playback *playback);

/* The same but for the build id: the channels and the settings. */
bool playback_is_same_setup(const struct playback *playback);

/* Its frames, from the one that the session is at. There is no need to close such a source. */
struct source playback_source(struct playback *playback, struct source_options options);

/* Compares those with its trace's, by the playback's rules, and adds what it finds to the outcome.
 */
void playback_verify(struct playback *playback, struct source_options range,
                     struct lockstep_options options, struct outcome *outcome);

#endif
