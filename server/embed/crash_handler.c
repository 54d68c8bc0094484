#include "crash_handler.h"

#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stream.h"

enum {
    MOST_WATCHED = 64,
    PATIENCE_MILLISECONDS = 5000,
};

static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

/* A signal handler is given no context, so this is a static. */
static struct {
    pthread_mutex_t lock;
    atomic_int sockets[MOST_WATCHED]; /* one more than each; 0 is a free place */
    atomic_int process;               /* a child of the program's must not end its traces */
    unsigned count;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void tell(int socket, int signal)
{
    struct message message = {.kind = MESSAGE_SIGNAL, .count = (uint32_t)signal};
    send(socket, &message, sizeof message, MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(socket, SHUT_WR);
    poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, PATIENCE_MILLISECONDS);
}

/* Then the program dies as it would have. That is also what a later handler means by calling this.
 */
static void on_fault(int number)
{
    for (int i = 0; i < MOST_WATCHED && watch.process == getpid(); i++) {
        int socket = atomic_exchange(&watch.sockets[i], 0) - 1;
        if (socket >= 0)
            tell(socket, number);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void replace_handlers(void (*present)(int), void (*wanted)(int))
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct sigaction action;
        if (sigaction(faults[i], NULL, &action) == 0 && action.sa_handler == present)
            sigaction(faults[i], &(struct sigaction){.sa_handler = wanted, .sa_flags = SA_ONSTACK},
                      NULL);
    }
}

static void replace_entry(int present, int wanted)
{
    for (int i = 0; i < MOST_WATCHED; i++) {
        if (atomic_compare_exchange_strong(&watch.sockets[i], &(int){present}, wanted))
            return;
    }
}

void crash_handler_watch(int socket)
{
    pthread_mutex_lock(&watch.lock);
    watch.process = getpid();
    replace_entry(0, socket + 1);
    if (watch.count++ == 0)
        replace_handlers(SIG_DFL, on_fault);
    pthread_mutex_unlock(&watch.lock);
}

void crash_handler_forget(int socket)
{
    pthread_mutex_lock(&watch.lock);
    assert(watch.count > 0);
    replace_entry(socket + 1, 0);
    if (--watch.count == 0)
        replace_handlers(on_fault, SIG_DFL);
    pthread_mutex_unlock(&watch.lock);
}
