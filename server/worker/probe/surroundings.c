#include "surroundings.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <threads.h>
#include <unistd.h>

#include "os/processes.h"
#include "probe.h"
#include "side.h"
#include "uses.h"
#include "worker/clock/virtual_clock.h"

/* Each table has what is held still, and then the two variants. */

/* Past the kernel's limit, so none names a real process. The first two are a prime apart, so that
 * no remainder by a small number is the same in both; and so it is with the clocks. */
static const pid_t process_ids[VARIANTS] = {5000000, 5000000 + 1398107, 7654322};

/* A Sunday night in September, a Friday afternoon in January, and the last minute of a Christmas.
 */
static const uint64_t dates[VARIANTS] = {1000000000, 1000000000 + 357913951, 1640476770};
static const uint64_t starts[VARIANTS] = {1000000000, 1000000000 + 11003007011, 4294960000123457};

/* In the last, any budget of time runs out between two looks at the clock. */
static const uint64_t frame_times[VARIANTS] = {16000000, 47111000, 61003000000};
static const uint64_t look_times[VARIANTS] = {100000, 1009, 1003001000};

static const uint64_t entropy_masks[VARIANTS] = {0, UINT64_MAX, UINT64_C(0x9e3779b97f4a7c15)};

/* More than a day apart, so that one of them is always on another date than this machine. */
static const char *const time_zones[VARIANTS] = {NULL, "<+1345>-13:45", "<-1130>11:30"};

static const int core_counts[VARIANTS] = {0, 1, 13};

void surroundings_set_up(const struct probe_setup *setup)
{
    static struct clock_pace pace;
    pace = (struct clock_pace){dates[setup->date], starts[setup->date], frame_times[setup->pace],
                               look_times[setup->pace], entropy_masks[setup->entropy]};
    virtual_clock_start(&pace);

    /* It is read now in any case, so that the game's heap is the same in every zone. */
    if (setup->time_zone)
        setenv("TZ", time_zones[setup->time_zone], true);
    tzset();
}

void surroundings_set_frame(uint64_t frame)
{
    virtual_clock_set_frame(frame);
    uses_set_frame(frame);
}

/* A game that names itself must still reach itself. */
static pid_t real_process_for(pid_t process)
{
    return process == process_ids[probe.setup.process_id] ? own_process_id() : process;
}

STAND_IN_AS(pid_t, getpid, (void))
{
    note_use(USE_PROCESS_ID, "getpid");
    return in_host ? own_process_id() : process_ids[probe.setup.process_id];
}

STAND_IN_AS(int, kill, (pid_t process, int signal))
{
    return kernel_kill(real_process_for(process), signal);
}

static long count_cores(const char *function, long real_count)
{
    note_use(USE_CORES, function);
    return !in_host && probe.setup.cores ? core_counts[probe.setup.cores] : real_count;
}

STAND_IN_AS(long, sysconf, (int name))
{
    long answer = REAL_AS(sysconf)(name);
    bool is_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return is_cores ? count_cores("sysconf", answer) : answer;
}

STAND_IN_AS(int, get_nprocs, (void))
{
    return (int)count_cores("get_nprocs", REAL_AS(get_nprocs)());
}

STAND_IN_AS(int, get_nprocs_conf, (void))
{
    return (int)count_cores("get_nprocs_conf", REAL_AS(get_nprocs_conf)());
}

static int fill_cores(const char *function, int result, size_t size, cpu_set_t *cores)
{
    long count = count_cores(function, 0);
    if (result == 0 && count > 0)
        CPU_ZERO_S(size, cores);
    for (long core = 0; result == 0 && core < count; core++)
        CPU_SET_S((size_t)core, size, cores);
    return result;
}

STAND_IN_AS(int, sched_getaffinity, (pid_t process, size_t size, cpu_set_t *cores))
{
    int result = REAL_AS(sched_getaffinity)(real_process_for(process), size, cores);
    return fill_cores("sched_getaffinity", result, size, cores);
}

STAND_IN_AS(int, pthread_getaffinity_np, (pthread_t thread, size_t size, cpu_set_t *cores))
{
    int result = REAL_AS(pthread_getaffinity_np)(thread, size, cores);
    return fill_cores("pthread_getaffinity_np", result, size, cores);
}

STAND_IN_AS(int, pthread_create,
            (pthread_t * thread, const pthread_attr_t *attributes, void *(*body)(void *),
             void *context))
{
    note_use(USE_THREADS, "pthread_create");
    return REAL_AS(pthread_create)(thread, attributes, body, context);
}

STAND_IN_AS(int, thrd_create, (thrd_t * thread, thrd_start_t body, void *context))
{
    note_use(USE_THREADS, "thrd_create");
    return REAL_AS(thrd_create)(thread, body, context);
}

/* An empty name asks for the user's locale. Its data goes into the host's heap, so that the game's
 * addresses do not depend on it. */
static bool begin_locale(const char *function, const char *name)
{
    bool was_in_host = in_host;
    if (name && !*name)
        note_use(USE_LOCALE, function);
    in_host = true;
    return was_in_host;
}

STAND_IN_AS(char *, setlocale, (int category, const char *name))
{
    bool was_in_host = begin_locale("setlocale", name);
    char *result = REAL_AS(setlocale)(category, name);
    in_host = was_in_host;
    return result;
}

STAND_IN_AS(locale_t, newlocale, (int categories, const char *name, locale_t base))
{
    bool was_in_host = begin_locale("newlocale", name);
    locale_t result = REAL_AS(newlocale)(categories, name, base);
    in_host = was_in_host;
    return result;
}

STAND_IN_AS(struct tm *, localtime, (const time_t *time))
{
    note_use(USE_TIME_ZONE, "localtime");
    return REAL_AS(localtime)(time);
}

STAND_IN_AS(struct tm *, localtime_r, (const time_t *time, struct tm *parts))
{
    note_use(USE_TIME_ZONE, "localtime_r");
    return REAL_AS(localtime_r)(time, parts);
}

STAND_IN_AS(time_t, mktime, (struct tm * parts))
{
    note_use(USE_TIME_ZONE, "mktime");
    return REAL_AS(mktime)(parts);
}
