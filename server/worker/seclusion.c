#include "seclusion.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "os/processes.h"
#include "stand_in.h"

enum {
    FIRST_KEPT_FILE = 240, /* low enough to keep the kernel's table small, and so fork() cheap */
    MOST_KEPT_FILES = 8,
};

static const int stops[] = {SIGINT, SIGTERM, SIGHUP};

static struct {
    int files[MOST_KEPT_FILES];
    int count;
    bool cloning;
} kept;

/* A handler, since SIG_IGN would pass on to the programs that the game runs. */
static void on_stop(int number, siginfo_t *signal_info, void *context)
{
    (void)context;
    if (signal_info->si_code <= SI_USER && signal_info->si_pid == own_process_id()) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void leave_to_child(void)
{
    if (kept.cloning)
        return;

    while (kept.count > 0)
        seclusion_close(kept.files[0]);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action;
        if (sigaction(stops[i], NULL, &action) == 0 && action.sa_sigaction == on_stop)
            signal(stops[i], SIG_DFL);
    }
}

void seclusion_begin(void)
{
    struct sigaction action = {.sa_sigaction = on_stop, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        sigaction(stops[i], &action, NULL);
    pthread_atfork(NULL, NULL, leave_to_child);
}

int seclusion_keep(int file)
{
    int moved = fcntl(file, F_DUPFD_CLOEXEC, FIRST_KEPT_FILE);
    if (moved >= 0)
        close(file);
    else
        fcntl(file, F_SETFD, FD_CLOEXEC);

    assert(kept.count < MOST_KEPT_FILES);
    return kept.files[kept.count++] = moved >= 0 ? moved : file;
}

static int place_of(int file)
{
    int place = 0;
    while (place < kept.count && kept.files[place] != file)
        place++;
    return place;
}

bool seclusion_keeps(int file)
{
    return place_of(file) < kept.count;
}

void seclusion_close(int file)
{
    int place = place_of(file);
    assert(place < kept.count);
    kept.files[place] = kept.files[--kept.count];
    close(file);
}

void seclusion_set_cloning(bool cloning)
{
    kept.cloning = cloning;
}

/* Closes the game's descriptors up to the last of ours, and returns where the range goes on. */
static unsigned close_around(unsigned first, unsigned last)
{
    unsigned end = 0;
    for (int i = 0; i < kept.count; i++)
        end = (unsigned)kept.files[i] >= end ? (unsigned)kept.files[i] + 1 : end;
    for (; first < end && first <= last; first++)
        close((int)first);
    return first;
}

/* The C library's headers name these parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN int close(int file)
{
    if (!seclusion_keeps(file))
        return REAL(close)(file);
    errno = EBADF;
    return -1;
}

STAND_IN void closefrom(int first)
{
    REAL(closefrom)((int)close_around(first > 0 ? (unsigned)first : 0, INT_MAX));
}

STAND_IN int close_range(unsigned first, unsigned last, int flags)
{
    if (first > last || (flags & CLOSE_RANGE_CLOEXEC))
        return REAL(close_range)(first, last, flags);

    first = close_around(first, last);
    return first <= last ? REAL(close_range)(first, last, flags) : 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
