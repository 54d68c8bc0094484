#include "interrupt.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

/* timeout(1) signals a command and then its whole group. So close together, two signals are one. */
#define ECHO_MILLISECONDS 500

/* A signal handler can reach nothing else. */
static volatile sig_atomic_t stop_asked;
static atomic_llong first_asked;

static void ask_to_stop(int number)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000;
    long long first = 0;
    stop_asked = true;

    if (!atomic_compare_exchange_strong(&first_asked, &first, now) &&
        now - first > ECHO_MILLISECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

const volatile sig_atomic_t *stop_on_signals(void)
{
    struct sigaction action = {.sa_handler = ask_to_stop};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &stop_asked;
}
