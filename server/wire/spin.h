/* Staying awake for a moment, when the other side is about to answer. To be woken by another core
 * takes longer than a frame of most games.
 *
 *     for (spin_start(&spin); nothing has come && spin_on(&spin);)
 *         continue;
 *
 * If the other side is slow, or needs this very core, the moment passes in vain. Each time that it
 * does, there is no spinning for twice as long as before. */
#ifndef WIRE_SPIN_H
#define WIRE_SPIN_H

#include <stdbool.h>
#include <stdint.h>

/* In nanoseconds. Zeroed is ready. */
struct spin {
    int64_t until; /* 0 once it is over */
    int64_t rest;
    int64_t resting_until;
};

/* Both are false when it is time to sleep. */
bool spin_start(struct spin *spin);
bool spin_on(struct spin *spin);

#endif
