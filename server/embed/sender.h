/* The game's end of the stream: it sends each frame to the writer process. */
#ifndef EMBED_SENDER_H
#define EMBED_SENDER_H

#include <retick/embed.h>

#include "os/loaded_code.h"
#include "session/settings.h"
#include "wire/wire.h"

/* Zeroed records nothing, and every call on it succeeds. */
struct sender {
    struct loaded_code code;
    uint64_t code_id;
    bool is_in_program; /* the game is, and not in a module */
    enum activity stepping;

    bool open;
    int socket;
    uint64_t keyframe_interval;
    struct buffer outbox;
    struct buffer snapshot;
    bool failed;
    struct error failure;
};

/* Before the game is created, so that what it then loads can be told from what the program had. */
void sender_read_code(struct sender *sender, const rtk_game *game);

/* After that: opens the trace, with the host's frame 0. */
bool sender_open(struct sender *sender, const rtk_session_options *options,
                 const struct settings *settings, const struct host *host, struct error *error);

/* Before and after host_step(). When the writer process has gone, the second fails once. */
void sender_begin_frame(struct sender *sender, const struct host *host);
bool sender_end_frame(struct sender *sender, struct host *host, struct error *error);

/* False if the trace is not whole. */
bool sender_close(struct sender *sender, struct error *error);

#endif
