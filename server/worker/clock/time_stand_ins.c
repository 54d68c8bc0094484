/* The C library's ways to read a clock and to sleep. */
#undef _FORTIFY_SOURCE /* it would define some of these itself */

#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include "virtual_clock.h"

enum {
    THOUSAND = 1000,
    MILLION = 1000000,
};

static struct timeval timeval_of(struct timespec time)
{
    return (struct timeval){time.tv_sec, time.tv_nsec / THOUSAND};
}

/* The C library's headers name these parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN int clock_gettime(clockid_t clock, struct timespec *time)
{
    return virtual_clock_read(__func__, clock, time) ? 0 : REAL(clock_gettime)(clock, time);
}

STAND_IN int timespec_get(struct timespec *time, int base)
{
    return virtual_clock_read(__func__, CLOCK_REALTIME, time) ? base
                                                              : REAL(timespec_get)(time, base);
}

STAND_IN int gettimeofday(struct timeval *time, void *zone)
{
    struct timespec now;
    if (!virtual_clock_read(__func__, CLOCK_REALTIME, &now))
        return REAL(gettimeofday)(time, zone);

    *time = timeval_of(now);
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

STAND_IN time_t time(time_t *copy)
{
    struct timespec now;
    if (!virtual_clock_read(__func__, CLOCK_REALTIME, &now))
        return REAL(time)(copy);

    if (copy)
        *copy = now.tv_sec;
    return now.tv_sec;
}

STAND_IN clock_t clock(void)
{
    struct timespec now;
    if (!virtual_clock_read(__func__, CLOCK_PROCESS_CPUTIME_ID, &now))
        return REAL(clock)();
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / THOUSAND;
}

STAND_IN clock_t times(struct tms *used)
{
    struct timespec now;
    if (!virtual_clock_read(__func__, CLOCK_MONOTONIC, &now))
        return REAL(times)(used);

    long rate = sysconf(_SC_CLK_TCK);
    clock_t ticks = now.tv_sec * rate + now.tv_nsec * rate / (long)NANOSECONDS;
    if (used)
        *used = (struct tms){.tms_utime = ticks};
    return ticks;
}

STAND_IN int getrusage(__rusage_who_t who, struct rusage *used)
{
    struct timespec now;
    if (!virtual_clock_read(__func__, CLOCK_PROCESS_CPUTIME_ID, &now))
        return REAL(getrusage)(who, used);

    *used = (struct rusage){.ru_utime = timeval_of(now)};
    return 0;
}

STAND_IN int nanosleep(const struct timespec *span, struct timespec *left)
{
    return span && virtual_clock_sleep(__func__, *span) ? 0 : REAL(nanosleep)(span, left);
}

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                             struct timespec *left)
{
    struct timespec span = *time;
    if ((flags & TIMER_ABSTIME) && virtual_clock_span_until(clock, &span))
        flags &= ~TIMER_ABSTIME;
    return virtual_clock_sleep(__func__, span) ? 0
                                               : REAL(clock_nanosleep)(clock, flags, &span, left);
}

STAND_IN int thrd_sleep(const struct timespec *span, struct timespec *left)
{
    return virtual_clock_sleep(__func__, *span) ? 0 : REAL(thrd_sleep)(span, left);
}

STAND_IN int usleep(useconds_t microseconds)
{
    struct timespec span = {microseconds / MILLION, (long)(microseconds % MILLION) * THOUSAND};
    return virtual_clock_sleep(__func__, span) ? 0 : REAL(usleep)(microseconds);
}

STAND_IN unsigned sleep(unsigned seconds)
{
    return virtual_clock_sleep(__func__, (struct timespec){seconds, 0}) ? 0 : REAL(sleep)(seconds);
}

/* With nothing to wait for, these two are old ways to sleep. */

STAND_IN int poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    struct timespec span = {milliseconds / THOUSAND, (long)(milliseconds % THOUSAND) * MILLION};
    if (count == 0 && virtual_clock_sleep(__func__, span))
        return 0;
    return REAL(poll)(files, count, milliseconds);
}

STAND_IN int select(int count, fd_set *reads, fd_set *writes, fd_set *faults, struct timeval *span)
{
    bool sleeps = span && (count == 0 || (!reads && !writes && !faults));
    if (sleeps &&
        virtual_clock_sleep(__func__, (struct timespec){span->tv_sec + span->tv_usec / MILLION,
                                                        span->tv_usec % MILLION * THOUSAND})) {
        *span = (struct timeval){0};
        return 0;
    }
    return REAL(select)(count, reads, writes, faults, span);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
