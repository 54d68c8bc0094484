/* Clones of a session at past frames, so that going back need not start from frame 0. There are
 * never more than a set number, spread about evenly over the frames, with the first and the latest
 * among them. A session can be cloned only while it has no frames in flight:
 *
 *     while (session->frame.number < last) {
 *         clone_set_offer(&set, session);
 *         run the session to clone_set_next_due(&set), or to `last` if that is sooner;
 *     }
 *     struct session *back = clone_set_fork(&set, frame);
 *
 * Each clone is a process, with three descriptors here, and with the pages that have changed since.
 */
#ifndef SESSION_CLONE_SET_H
#define SESSION_CLONE_SET_H

#include "session.h"

struct clone_set {
    /* For callers to read. */
    struct session **clones; /* in the order of their frames */
    size_t count;
    bool refused;        /* the latest offer was */
    struct error reason; /* for that, fit to show */

    size_t most;
    uint64_t interval;
    uint64_t next_due;
};

/* It keeps `most` clones, which is at least 2, no closer together than `interval` frames. */
void clone_set_init(struct clone_set *set, size_t most, uint64_t interval);
void clone_set_free(struct clone_set *set);

/* The first frame at which an offer is of use. It comes more rarely as the set fills. */
static inline uint64_t clone_set_next_due(const struct clone_set *set)
{
    return set->next_due;
}

/* Keeps a clone if one is due, and the session is running and has no frames in flight. */
void clone_set_offer(struct clone_set *set, struct session *session);

/* The latest clone at or before a frame, or NULL. It stays the set's: do not step it. */
struct session *clone_set_find(const struct clone_set *set, uint64_t frame);

/* A clone of that one, which is the caller's. After NULL, replay from the start instead. */
struct session *clone_set_fork(struct clone_set *set, uint64_t frame);

/* Drops the clones after a frame, as when the inputs from there on have changed. */
void clone_set_drop_after(struct clone_set *set, uint64_t frame);

#endif
