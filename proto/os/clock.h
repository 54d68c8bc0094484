/* Seconds on a clock that never goes back. For timeouts and pacing; never for a trace. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Any clock, asked of the kernel itself, since clock_gettime() may have a stand-in. */
static inline double kernel_clock_seconds(clockid_t clock)
{
    struct timespec now = {0};
    syscall(SYS_clock_gettime, clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
