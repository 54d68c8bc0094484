#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/memory.h"
#include "os/clock.h"

enum {
    LAST_BYTES = sizeof((struct error){0}.last_lines) - 1,
    BLOCK_BYTES = 16 * 1024,
    THREAD_STACK_BYTES = 256 * 1024,
    LINGER_MILLISECONDS = 10,
};

struct output {
    int pipe;
    int socket;
    bool quiet;
    pthread_t thread;
    atomic_bool closing;
    atomic_int owners; /* the thread and the caller */

    _Atomic uint64_t passed_bytes;

    /* The seconds spent in writes; during one, less the time at which it began, and so negative. */
    _Atomic double waited;

    pthread_mutex_t lock; /* for reading from the pipe, and for these */
    char last[LAST_BYTES];
    size_t last_size;
    bool is_cut;
};

static void keep(struct output *output, const char *data, size_t size)
{
    output->is_cut |= output->last_size + size > LAST_BYTES;
    size_t fresh = size < LAST_BYTES ? size : LAST_BYTES;
    size_t old = output->last_size < LAST_BYTES - fresh ? output->last_size : LAST_BYTES - fresh;
    memmove(output->last, output->last + output->last_size - old, old);
    memcpy(output->last + old, data + size - fresh, fresh);
    output->last_size = old + fresh;
}

/* What stderr does not take is dropped. */
static void pass_on(struct output *output, const char *data, size_t size)
{
    double before = output->waited - clock_seconds();
    output->waited = before;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(STDERR_FILENO, data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        else
            break;
    }
    output->waited = before + clock_seconds();
    output->passed_bytes += size;
}

/* Only as much as is there now, since a child of the game's may print for ever. */
static void drain(struct output *output)
{
    char block[BLOCK_BYTES];
    int left = 0;
    pthread_mutex_lock(&output->lock);
    ioctl(output->pipe, FIONREAD, &left);
    for (ssize_t got; left > 0 && (got = read(output->pipe, block, sizeof block)) > 0;
         left -= (int)got)
        (output->quiet ? keep : pass_on)(output, block, (size_t)got);
    pthread_mutex_unlock(&output->lock);
}

static void release(struct output *output)
{
    if (--output->owners > 0)
        return;
    pthread_mutex_destroy(&output->lock);
    close(output->pipe);
    free(output);
}

static void *relay(void *context)
{
    struct output *output = context;
    struct pollfd files[] = {{.fd = output->pipe, .events = POLLIN}, {.fd = output->socket}};
    for (bool last = false; !last;) {
        if (!output->closing)
            poll(files, COUNT_OF(files), files[1].fd < 0 ? LINGER_MILLISECONDS : -1);
        last = output->closing || (files[0].revents & POLLHUP);
        drain(output);

        /* The worker has gone, but a runner or a child may print on. */
        if (files[1].revents)
            files[1].fd = -1;
    }
    release(output);
    return NULL;
}

/* With every signal blocked, it takes none from the program, and SIGPIPE does it no harm. */
static int start_thread(struct output *output)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);

    pthread_sigmask(SIG_SETMASK, &all, &usual);
    int result = pthread_create(&output->thread, &attributes, relay, output);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    return result;
}

struct output *output_open(int pipe, int socket, bool quiet)
{
    struct output *output = allocate(1, sizeof *output);
    output->pipe = pipe;
    output->socket = socket;
    output->quiet = quiet;
    output->owners = 2;
    pthread_mutex_init(&output->lock, NULL);
    fcntl(pipe, F_SETFL, O_NONBLOCK);

    int cause = start_thread(output);
    if (cause == 0)
        return output;
    close(pipe);
    free(output);
    errno = cause;
    return NULL;
}

void output_explain(struct output *output, struct error *fault)
{
    if (!output || !output->quiet)
        return;

    drain(output);
    pthread_mutex_lock(&output->lock);
    const char *first = output->last, *end = first + output->last_size;
    while (end > first && end[-1] == '\n')
        end--;

    const char *start = end, *line = NULL;
    for (int lines = 0; start > first && lines < LAST_LINES; start--) {
        if (start[-1] == '\n') {
            line = start;
            lines++;
        }
    }
    bool whole = start == first && !output->is_cut;
    start = whole || !line ? start : line;

    memcpy(fault->last_lines, start, (size_t)(end - start));
    fault->last_lines[end - start] = '\0';
    pthread_mutex_unlock(&output->lock);
}

struct output_totals output_totals(const struct output *output)
{
    if (!output)
        return (struct output_totals){0};
    double waited = output->waited;
    return (struct output_totals){output->passed_bytes,
                                  waited < 0 ? waited + clock_seconds() : waited};
}

void output_close(struct output *output, bool waits)
{
    if (!output)
        return;

    output->closing = true;
    shutdown(output->socket, SHUT_RDWR);
    if (waits)
        pthread_join(output->thread, NULL);
    else
        pthread_detach(output->thread);
    release(output);
}
