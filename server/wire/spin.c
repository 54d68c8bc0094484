#include "spin.h"

#include <time.h>

#define MICROSECOND INT64_C(1000)
#define SECOND INT64_C(1000000000)

#define MOMENT (100 * MICROSECOND)
#define LONGEST_REST (500 * MOMENT)

/* The share of the rest that each spin takes off, so that rare misses are forgotten. */
#define FORGIVENESS 64

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

bool spin_start(struct spin *spin)
{
    int64_t now = nanoseconds();
    if (now < spin->resting_until)
        return false;

    spin->until = now + MOMENT;
    spin->rest -= spin->rest / FORGIVENESS;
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
    spin->rest = spin->rest < LONGEST_REST / 2 ? 2 * spin->rest + MOMENT : LONGEST_REST;
    spin->resting_until = now + spin->rest;
    return false;
}
