/* The yardstick for state that a game saves and does not publish.
 *
 * Loading a snapshot before each frame would wipe out a change to such state before it showed, as
 * of a timer that is set to another length. So the snapshots after each frame are compared too.
 * Their types are not known: they are taken as words of four bytes, any of which may be a float. */
#ifndef RESYNC_STATE_GAUGE_H
#define RESYNC_STATE_GAUGE_H

#include "core/buffer.h"

/* Zeroed has learned nothing. */
struct state_gauge {
    struct word_gauge *words; /* the first is about the snapshot's size */
    size_t count;
};

struct state_change {
    bool found;
    uint64_t frame;
    bool of_size;
    size_t offset; /* in the snapshot, otherwise */
    uint64_t before, after;
};

enum state_lesson {
    STATE_NOISE,    /* of the same build in the same mode: padding, say. It is never compared */
    STATE_ROUNDING, /* of the same build in another mode */
    STATE_EXAMINED, /* of the new build */
};

void state_gauge_add(struct state_gauge *gauge, enum state_lesson lesson, uint64_t frame,
                     const struct buffer *leading, const struct buffer *following);

/* The earliest change in the run that was examined. */
struct state_change state_gauge_change(const struct state_gauge *gauge);

void state_gauge_free(struct state_gauge *gauge);

#endif
