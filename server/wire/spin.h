/* Busy polling for a short while, when the other side is about to answer. To be woken by another
 * core takes longer than a frame of most games.
 *
 *     for (spin_start(&spin); nothing has come && spin_on(&spin);)
 *         continue;
 *
 * If the other side is slow, or needs this very core, the polling is wasted. Each time that it is,
 * polling is suspended for twice as long as before. */
#ifndef WIRE_SPIN_H
#define WIRE_SPIN_H

#include <stdbool.h>
#include <stdint.h>

/* In nanoseconds. Zeroed is ready. */
struct spin {
    int64_t until; /* 0 once it is over */
    int64_t backoff;
    int64_t suspended_until;
};

/* Both are false when it is time to sleep. */
bool spin_start(struct spin *spin);
bool spin_on(struct spin *spin);

#endif
