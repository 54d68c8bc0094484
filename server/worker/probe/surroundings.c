#include "surroundings.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "side.h"
#include "worker/clock/virtual_clock.h"

struct world {
    pid_t process; /* past the kernel's limit, so it never names a real one */
    struct clock_pace pace;
};

/* They start a prime apart, so that no remainder by a small number is the same in both. In the
 * second, the game runs slowly. */
static const struct world worlds[] = {
    {5000000, {1000000000, 1000000000, 16000000, 100000}},
    {5000000 + 1398107, {1000000000 + 357913951, 1000000000 + 11003007011, 47111000, 3001000}},
};

static const struct world *world = worlds;

void surroundings_set_up(const struct probe_setup *setup)
{
    world = &worlds[setup->other_clock != 0];
    virtual_clock_start(&world->pace);
}

void surroundings_set_frame(uint64_t frame)
{
    virtual_clock_set_frame(frame);
}

double real_processor_seconds(void)
{
    struct timespec used = {0};
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / NANOSECONDS;
}

/* The C library's headers name these parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static pid_t real_process(void)
{
    return (pid_t)syscall(SYS_getpid);
}

STAND_IN pid_t getpid(void)
{
    return in_host ? real_process() : world->process;
}

/* A game that signals itself must still reach itself. */
STAND_IN int kill(pid_t process, int signal)
{
    return (int)syscall(SYS_kill, process == world->process ? real_process() : process, signal);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
