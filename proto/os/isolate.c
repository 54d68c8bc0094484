#include "isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MILLISECONDS_BETWEEN_LOOKS 5

/* Others wait for some of them to be closed, as a client does for its socket. */
static void close_files_but(int a, int b)
{
    int last = a > b ? a : b;
    for (int file = STDERR_FILENO + 1; file < last; file++) {
        if (file != a && file != b)
            close(file);
    }
    closefrom(last + 1);
}

/* When the machine runs out of memory, the kernel is to kill this process before any other. */
static void volunteer_for_oom_killer(void)
{
    static const char highest[] = "1000";
    int file = open("/proc/self/oom_score_adj", O_WRONLY);
    if (file >= 0) {
        ssize_t written = write(file, highest, strlen(highest));
        (void)written;
        close(file);
    }
}

static void prepare_copy(pid_t parent, int output, int kept)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _Exit(EXIT_FAILURE);
    close_files_but(output, kept);
    volunteer_for_oom_killer();
}

bool isolated_start(struct isolated *copy, void (*work)(void *context, int output), void *context,
                    int kept, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));

    /* The caller's signal handlers must never run in the copy. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pid_t parent = getpid();
    pid_t id = fork();
    if (id == 0) {
        prepare_copy(parent, ends[1], kept);
        work(context, ends[1]);
        _Exit(EXIT_SUCCESS);
    }

    int cause = errno;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return fail(error, "cannot start a process: %s", strerror(cause));
    }
    *copy = (struct isolated){id, ends[0]};
    return true;
}

bool isolated_read(const struct isolated *copy, void *data, size_t size,
                   bool (*should_stop)(void *context), void *context)
{
    for (size_t done = 0; done < size;) {
        if (should_stop(context))
            return false;
        if (poll(&(struct pollfd){copy->output, POLLIN, 0}, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0)
            continue;

        ssize_t got = read(copy->output, (char *)data + done, size - done);
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

void isolated_write(int output, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(output, (const char *)data + done, size - done);
        if (written <= 0)
            _Exit(EXIT_FAILURE);
        done += (size_t)written;
    }
}

void isolated_close(struct isolated *copy)
{
    if (!copy->id)
        return;

    kill(copy->id, SIGKILL);
    while (waitpid(copy->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(copy->output);
    *copy = (struct isolated){0};
}
