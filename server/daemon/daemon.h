/* retickd: one event loop that serves clients and keeps their sessions going.
 *
 * A client (client.h) turns bytes into requests (request.h). One about a session waits its turn in
 * that simulation (simulation.h); the others wait here. Whatever could block is a task (task.h). */
#ifndef DAEMON_DAEMON_H
#define DAEMON_DAEMON_H

#include <msgpack.h>
#include <sys/queue.h>
#include <uv.h>

#include "busy_poll.h"
#include "listener.h"
#include "session/modules.h"

/* It borrows all of these. */
struct daemon_options {
    const char *socket; /* NULL for the default */
    const char *folder;
    struct launch launch; /* with no module */
    const struct modules *modules;

    uint64_t max_sessions;
    uint64_t max_clients;
    uint64_t clones; /* that a session keeps of its past: 0, or at least 2 */
    double query_seconds;
    bool stops_with_stdin;
};

TAILQ_HEAD(client_list, client);
TAILQ_HEAD(request_list, request);
TAILQ_HEAD(simulation_list, simulation);

enum {
    DAEMON_SIGNALS = 3,
    DAEMON_READ_BYTES = 64 * 1024,
};

/* Tasks may read the options, the folder, `session_count` and `cancelled`. The rest is the loop's.
 */
struct daemon {
    struct daemon_options options;
    char *folder; /* absolute */
    struct texts games;
    struct listener listener;

    uv_loop_t loop;
    uv_pipe_t server;
    uv_signal_t signals[DAEMON_SIGNALS];
    uv_prepare_t flusher;
    uv_timer_t countdown;
    uv_poll_t lifeline;
    struct busy_poll busy_poll;

    struct client_list clients;
    struct client_list touched_clients;
    uint64_t client_count;
    uint64_t answer_count;
    struct simulation_list simulations;
    _Atomic uint64_t session_count; /* with those that are starting */
    uint64_t last_id;
    struct request_list requests;

    bool stopping;
    unsigned seconds_stopping;
    atomic_bool cancelled; /* workers that are still starting or quitting are to be killed */

    /* Scratch space, for one message at a time. */
    msgpack_zone zone;
    struct buffer notification;
    struct request *spare_request;
    char read_bytes[DAEMON_READ_BYTES];
};

/* Once this returns, clients can connect. */
struct daemon *daemon_open(const struct daemon_options *options, struct error *error);

/* Serves until it is stopped and every trace is complete, frees the daemon, and blocks all signals.
 * False if it had to leave a task behind, in which case the process must exit at once. */
bool daemon_run(struct daemon *daemon);

/* Takes no more clients, and closes every session. */
void daemon_stop(struct daemon *daemon);

/* How long one client or session may keep the loop, in seconds. The more there are, the shorter, so
 * that a round of them all is short too. */
double daemon_turn(const struct daemon *daemon);

/* Lets the requests that wait here go on. Never call it from a method. */
void daemon_attend(struct daemon *daemon);

#endif
