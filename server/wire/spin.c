#include "spin.h"

#include <time.h>

#define MICROSECOND INT64_C(1000)
#define SECOND INT64_C(1000000000)

#define SPIN_TIME (100 * MICROSECOND)
#define LONGEST_BACKOFF (500 * SPIN_TIME)

/* The share of the backoff that each spin takes off, so that rare misses are forgotten. */
#define BACKOFF_DECAY 64

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

bool spin_start(struct spin *spin)
{
    int64_t now = nanoseconds();
    if (now < spin->suspended_until)
        return false;

    spin->until = now + SPIN_TIME;
    spin->backoff -= spin->backoff / BACKOFF_DECAY;
    return true;
}

/* It never yields: on a busy machine that costs a whole turn, which a sleeper would not wait. */
bool spin_on(struct spin *spin)
{
    if (spin->until == 0)
        return false;

    int64_t now = nanoseconds();
    if (now < spin->until)
        return true;

    spin->until = 0;
    spin->backoff =
        spin->backoff < LONGEST_BACKOFF / 2 ? 2 * spin->backoff + SPIN_TIME : LONGEST_BACKOFF;
    spin->suspended_until = now + spin->backoff;
    return false;
}
