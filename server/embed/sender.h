/* The game's end of the stream: it sends each frame to the scribe. */
#ifndef EMBED_SENDER_H
#define EMBED_SENDER_H

#include <retick/embed.h>

#include "session/settings.h"

/* Zeroed records nothing, and every call on it succeeds. */
struct dictation {
    bool open;
    int socket;
    uint64_t keyframe_interval;
    struct buffer outbox;
    struct buffer snapshot;
    bool failed;
    struct error failure;
};

/* Opens the trace, with the host's frame 0. */
bool dictation_open(struct dictation *dictation, const rtk_session_options *options,
                    const rtk_game *game, const struct settings *settings, const struct host *host,
                    struct error *error);

/* Before and after host_step(). When the scribe has gone, the second fails once. */
void dictation_begin_frame(struct dictation *dictation, const struct host *host);
bool dictation_end_frame(struct dictation *dictation, struct host *host, struct error *error);

/* False if the trace is not whole. */
bool dictation_close(struct dictation *dictation, struct error *error);

#endif
