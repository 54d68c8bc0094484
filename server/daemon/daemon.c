#include "daemon.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "client.h"
#include "files/staged_file.h"
#include "request.h"
#include "session/installation.h"
#include "simulation.h"

/* Seconds after the order to stop. Neither ever cuts short the writing of a trace. */
enum {
    CANCEL_AFTER = 2,
    GIVE_UP_AFTER = 5,
};

#define MILLISECONDS 1000

/* In seconds. */
#define LONGEST_TURN 0.001
#define LONGEST_ROUND 0.008

static void on_connection(uv_stream_t *server, int status)
{
    if (status == 0)
        client_accept(server->data);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    daemon_stop(handle->data);
    daemon_attend(handle->data);
}

static void on_hangup(uv_poll_t *lifeline, int status, int events)
{
    (void)status;
    (void)events;
    uv_poll_stop(lifeline);
    daemon_stop(lifeline->data);
    daemon_attend(lifeline->data);
}

static bool traces_are_over(const struct daemon *daemon)
{
    const struct simulation *simulation;
    TAILQ_FOREACH(simulation, &daemon->simulations, link)
    {
        if (!journal_is_over(simulation->journal))
            return false;
    }
    return true;
}

static void on_second_of_stopping(uv_timer_t *handle)
{
    struct daemon *daemon = handle->data;
    if (++daemon->seconds_stopping < CANCEL_AFTER)
        return;

    daemon->cancelled = true;
    if (daemon->session_count == 0)
        clients_drop(daemon);
    else
        clients_drop_congested(daemon);
    if (daemon->seconds_stopping >= GIVE_UP_AFTER && traces_are_over(daemon))
        uv_stop(&daemon->loop);
}

void daemon_stop(struct daemon *daemon)
{
    if (daemon->stopping)
        return;

    daemon->stopping = true;
    listener_remove(&daemon->listener);
    uv_close((uv_handle_t *)&daemon->server, NULL);
    uv_timer_start(&daemon->countdown, on_second_of_stopping, MILLISECONDS, MILLISECONDS);

    struct simulation *simulation;
    TAILQ_FOREACH(simulation, &daemon->simulations, link)
    simulation_begin_closing(simulation);
}

double daemon_turn(const struct daemon *daemon)
{
    double share = LONGEST_ROUND / (double)(daemon->session_count + daemon->client_count + 1);
    return share < LONGEST_TURN ? share : LONGEST_TURN;
}

static bool conclude_one_request(struct daemon *daemon)
{
    struct request *request;
    TAILQ_FOREACH(request, &daemon->requests, link)
    {
        if (request_proceed(request)) {
            TAILQ_REMOVE(&daemon->requests, request, link);
            request_conclude(request);
            return true;
        }
    }
    return false;
}

void daemon_attend(struct daemon *daemon)
{
    /* What one request has done may be what an earlier one was waiting for. */
    while (conclude_one_request(daemon))
        continue;
    if (daemon->stopping && daemon->session_count == 0)
        clients_dismiss(daemon);
}

static char *prepare_folder(const char *path, struct error *error)
{
    if (!make_folder(path, error))
        return NULL;

    char *absolute = access(path, W_OK | X_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!absolute)
        error_set(error, VERDICT_ERROR, "cannot write traces in %s: %s", path, strerror(errno));
    return absolute;
}

static void list_games(struct texts *games, const struct modules *modules)
{
    for (size_t i = 0; i < modules->count; i++)
        texts_add(games, "%s", modules->items[i].game);

    struct texts installed = {0};
    installed_games(&installed);
    for (size_t i = 0; i < installed.count; i++) {
        if (!modules_have(modules, installed.items[i]))
            texts_add(games, "%s", installed.items[i]);
    }
    texts_free(&installed);
}

/* The signals and the countdown do not keep the loop alive: it ends when its work has. */
static void start_handles(struct daemon *daemon)
{
    static const int stopping_signals[DAEMON_SIGNALS] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < DAEMON_SIGNALS; i++) {
        struct sigaction inherited;
        sigaction(stopping_signals[i], NULL, &inherited);
        bool under_nohup = stopping_signals[i] == SIGHUP && inherited.sa_handler == SIG_IGN;

        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        if (!under_nohup)
            uv_signal_start(&daemon->signals[i], on_signal, stopping_signals[i]);
        uv_unref((uv_handle_t *)&daemon->signals[i]);
    }

    busy_poll_init(&daemon->busy_poll, &daemon->loop);
    uv_pipe_init(&daemon->loop, &daemon->server, false);
    uv_prepare_init(&daemon->loop, &daemon->flusher);
    uv_timer_init(&daemon->loop, &daemon->countdown);
    uv_unref((uv_handle_t *)&daemon->countdown);
    daemon->server.data = daemon->flusher.data = daemon->countdown.data = daemon;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void free_daemon(struct daemon *daemon)
{
    uv_walk(&daemon->loop, close_handle, NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);

    request_free_spare(daemon);
    msgpack_zone_destroy(&daemon->zone);
    buffer_free(&daemon->notification);
    texts_free(&daemon->games);
    free(daemon->folder);
    free(daemon);
}

static bool watch_stdin(struct daemon *daemon, struct error *error)
{
    if (!daemon->options.stops_with_stdin)
        return true;
    if (uv_guess_handle(STDIN_FILENO) != UV_NAMED_PIPE ||
        uv_poll_init(&daemon->loop, &daemon->lifeline, STDIN_FILENO) != 0)
        return fail(error, "--stop-with-stdin needs a pipe on standard input");

    daemon->lifeline.data = daemon;
    uv_poll_start(&daemon->lifeline, UV_DISCONNECT, on_hangup);
    uv_unref((uv_handle_t *)&daemon->lifeline);
    return true;
}

static bool open_for_clients(struct daemon *daemon, struct error *error)
{
    int descriptor = listener_open(&daemon->listener, daemon->options.socket, error);
    if (descriptor < 0)
        return false;

    uv_pipe_open(&daemon->server, descriptor);
    int status = uv_listen((uv_stream_t *)&daemon->server, SOMAXCONN, on_connection);
    if (status == 0)
        return true;
    listener_remove(&daemon->listener);
    return fail(error, "cannot listen: %s", uv_strerror(status));
}

struct daemon *daemon_open(const struct daemon_options *options, struct error *error)
{
    struct daemon *daemon = allocate(1, sizeof *daemon);
    int status = uv_loop_init(&daemon->loop);
    if (status != 0) {
        error_set(error, VERDICT_ERROR, "cannot start: %s", uv_strerror(status));
        free(daemon);
        return NULL;
    }

    daemon->options = *options;
    daemon->options.launch.cancelled = &daemon->cancelled;
    daemon->options.launch.output_may_lag = true;
    daemon->options.launch.small_ring = true;
    TAILQ_INIT(&daemon->clients);
    TAILQ_INIT(&daemon->touched_clients);
    TAILQ_INIT(&daemon->simulations);
    TAILQ_INIT(&daemon->requests);
    msgpack_zone_init(&daemon->zone, MSGPACK_ZONE_CHUNK_SIZE);
    list_games(&daemon->games, options->modules);
    start_handles(daemon);

    daemon->folder = prepare_folder(options->folder, error);
    if (daemon->folder && watch_stdin(daemon, error) && open_for_clients(daemon, error))
        return daemon;
    free_daemon(daemon);
    return NULL;
}

bool daemon_run(struct daemon *daemon)
{
    bool work_is_left = uv_run(&daemon->loop, UV_RUN_DEFAULT) != 0;

    /* From here on, a second order to stop would turn a clean end into a death by signal. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);

    if (!work_is_left)
        free_daemon(daemon);
    return !work_is_left;
}
