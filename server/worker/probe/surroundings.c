#include "surroundings.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "side.h"

#define NANOSECONDS UINT64_C(1000000000)
#define NANOSECONDS_A_MICROSECOND 1000

struct world {
    pid_t process;      /* past the kernel's limit, so it never names a real one */
    uint64_t date;      /* in seconds. It is in the past, so no deadline is waited for in vain */
    uint64_t start;     /* of the other clocks. From here on, in nanoseconds */
    uint64_t per_frame; /* in the second world, the game runs slowly */
    uint64_t per_look;  /* so that a game that waits for the clock gets on */
};

/* They start a prime apart, so that no remainder by a small number is the same in both. */
static const struct world worlds[] = {
    {5000000, 1000000000, 1000000000, 16000000, 100000},
    {5000000 + 1398107, 1000000000 + 357913951, 1000000000 + 11003007011, 47111000, 3001000},
};

static struct {
    const struct world *world;
    _Atomic uint64_t elapsed;
} now = {worlds, 0};

void surroundings_set_up(const struct probe_setup *setup)
{
    now.world = &worlds[setup->other_clock != 0];
}

void surroundings_set_frame(uint64_t frame)
{
    now.elapsed = frame * now.world->per_frame;
}

double real_processor_seconds(void)
{
    struct timespec used = {0};
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / NANOSECONDS;
}

static struct timespec look(clockid_t clock)
{
    uint64_t time = now.world->start + atomic_fetch_add(&now.elapsed, now.world->per_look);
    bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return (struct timespec){
        (time_t)(time / NANOSECONDS +
                 (is_date ? now.world->date - now.world->start / NANOSECONDS : 0)),
        (long)(time % NANOSECONDS)};
}

/* The C library's headers name these parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = look(clock);
    return 0;
}

STAND_IN int timespec_get(struct timespec *time, int base)
{
    *time = look(CLOCK_REALTIME);
    return base;
}

STAND_IN int gettimeofday(struct timeval *time, void *zone)
{
    (void)zone;
    struct timespec exact = look(CLOCK_REALTIME);
    *time = (struct timeval){exact.tv_sec, exact.tv_nsec / NANOSECONDS_A_MICROSECOND};
    return 0;
}

STAND_IN time_t time(time_t *copy)
{
    time_t seconds = look(CLOCK_REALTIME).tv_sec;
    if (copy)
        *copy = seconds;
    return seconds;
}

STAND_IN clock_t clock(void)
{
    struct timespec exact = look(CLOCK_PROCESS_CPUTIME_ID);
    return exact.tv_sec * CLOCKS_PER_SEC + exact.tv_nsec / NANOSECONDS_A_MICROSECOND;
}

static pid_t real_process(void)
{
    return (pid_t)syscall(SYS_getpid);
}

STAND_IN pid_t getpid(void)
{
    return in_host ? real_process() : now.world->process;
}

/* A game that signals itself must still reach itself. */
STAND_IN int kill(pid_t process, int signal)
{
    return (int)syscall(SYS_kill, process == now.world->process ? real_process() : process, signal);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
