/* The game's end of the stream: it sends each frame to the writer process. */
#ifndef EMBED_SENDER_H
#define EMBED_SENDER_H

#include <retick/embed.h>

#include "session/settings.h"

/* Zeroed records nothing, and every call on it succeeds. */
struct sender {
    bool open;
    int socket;
    uint64_t keyframe_interval;
    struct buffer outbox;
    struct buffer snapshot;
    bool failed;
    struct error failure;
};

/* Opens the trace, with the host's frame 0. */
bool sender_open(struct sender *sender, const rtk_session_options *options, const rtk_game *game,
                 const struct settings *settings, const struct host *host, struct error *error);

/* Before and after host_step(). When the writer process has gone, the second fails once. */
void sender_begin_frame(struct sender *sender, const struct host *host);
bool sender_end_frame(struct sender *sender, struct host *host, struct error *error);

/* False if the trace is not whole. */
bool sender_close(struct sender *sender, struct error *error);

#endif
