/* Seconds on a clock that never goes back. For timeouts and pacing; never for a trace. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <time.h>

static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
