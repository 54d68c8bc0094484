/* The clones that stand in for keyframes, for a session whose game gives none: its own, and
 * those of the last few sessions that it was forked from. These outlive their sessions for its
 * sake. */
#ifndef DAEMON_CLONES_H
#define DAEMON_CLONES_H

#include "session/session.h"

#define NO_FRAME UINT64_MAX
#define MOST_INHERITED_STORES 3

struct clones {
    struct clone_store *own; /* NULL if it may keep none */
    uint64_t due;            /* the frame at which the next should be taken, or NO_FRAME */

    /* The oldest first. Each is good up to the frame at which this session's history leaves it. */
    struct inherited_store {
        struct clone_store *store;
        uint64_t last_frame;
    } inherited[MOST_INHERITED_STORES];
    size_t inherited_count;
};

/* `most` is 0, or at least 2. None is due yet. */
void clones_init(struct clones *clones, size_t most);

/* Once it is known, at that frame, that the game gives no keyframes. */
void clones_start(struct clones *clones, uint64_t frame);

/* For a session that was forked at that frame. */
void clones_inherit(struct clones *clones, const struct clones *parent, uint64_t frame);

/* The rest wait for processes, so they are for tasks. */
void clones_free(struct clones *clones);

/* Keeps a clone of the session, which is at rest, if there is room. It moves `due` on. */
void clones_offer(struct clones *clones, struct session *session);

/* A new session at that frame or before it. Or NULL, and then `*refusal` may be set to why the game
 * could not be cloned, for the caller to free. It may run beside clones_offer(). */
struct session *clones_fork(const struct clones *clones, uint64_t frame, char **refusal);

#endif
