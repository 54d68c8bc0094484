#include <signal.h>
#include <stdio.h>

#include "daemon.h"
#include "memory_guard.h"
#include "options/options.h"
#include "os/descriptors.h"
#include "os/program_file.h"
#include "sql/query.h"
#include "text/escape.h"
#include "text/json_writer.h"
#include "text/message.h"

enum {
    DEFAULT_MAX_SESSIONS = 256,
    DEFAULT_MAX_CLIENTS = 1024,
    DEFAULT_CLONES = 8,
    MOST_CLONES = 1024,
    LARGEST_LIMIT = 65536,
    QUERY_MEMORY_BYTES = 1 << 30,
};

#define DEFAULT_QUERY_SECONDS 10.0

static const struct option_spec options[] = {
    {.name = "socket",
     .argument = "PATH",
     .help = "Listen here; by default at $XDG_RUNTIME_DIR/retick.sock."},
    {.name = "dir",
     .argument = "DIR",
     .help = "Record the sessions here; by default in the current folder."},
    {.name = "game",
     .argument = "MODULE",
     .repeats = true,
     .help = "Offer this module's game, beside the installed ones or in place of one."},
    {.name = "game-command",
     .argument = "'COMMAND'",
     .repeats = true,
     .stands_for = "game",
     .prefix = COMMAND_PREFIX,
     .help = "The same, for a program that this shell command starts."},
    {.name = "timeout",
     .argument = "SECONDS",
     .help = "A game has hung if one frame takes this long: 10 by default, 0 for never."},
    {.name = "query-timeout",
     .argument = "SECONDS",
     .help = "End a query of the past after this long: 10 by default, 0 for never."},
    {.name = "max-sessions", .argument = "N", .help = "Refuse more sessions; 256 by default."},
    {.name = "max-clients", .argument = "N", .help = "Refuse more clients; 1024 by default."},
    {.name = "clones",
     .argument = "N",
     .help = "For a game without save(), keep this many clones of each session's past to fork "
             "from: 8 by default, 0 for none."},
    {.name = "stop-with-stdin",
     .help = "Stop when the pipe on standard input closes, as it does when its owner dies."},
    {.name = "runner",
     .argument = "'COMMAND'",
     .help = "Run each worker under this shell command, such as valgrind."},
    {.name = "worker", .argument = "PATH", .help = "Use this worker, not the installed one."},
    {0},
};

static bool read_options(const struct arguments *arguments, struct daemon_options *wanted,
                         struct modules *modules, struct error *error)
{
    const char *folder = option_text(arguments, "dir");
    const char *runner = option_text(arguments, "runner");
    *wanted = (struct daemon_options){
        .socket = option_text(arguments, "socket"),
        .folder = folder ? folder : ".",
        .launch = {.worker = option_text(arguments, "worker"),
                   .runner = runner,
                   .timeout = runner ? 0 : DEFAULT_TIMEOUT},
        .modules = modules,
        .max_sessions = DEFAULT_MAX_SESSIONS,
        .max_clients = DEFAULT_MAX_CLIENTS,
        .clones = DEFAULT_CLONES,
        .query_seconds = DEFAULT_QUERY_SECONDS,
        .stops_with_stdin = option_given(arguments, "stop-with-stdin"),
    };
    bool good =
        option_real(arguments, "timeout", 0, LONGEST_TIMEOUT, &wanted->launch.timeout, error) &&
        option_real(arguments, "query-timeout", 0, LONGEST_TIMEOUT, &wanted->query_seconds,
                    error) &&
        option_natural(arguments, "max-sessions", 1, LARGEST_LIMIT, &wanted->max_sessions, error) &&
        option_natural(arguments, "max-clients", 1, LARGEST_LIMIT, &wanted->max_clients, error) &&
        option_natural(arguments, "clones", 0, MOST_CLONES, &wanted->clones, error) &&
        (wanted->clones != 1 || fail(error, "--clones must be 0, or at least 2"));

    const char *module;
    for (size_t place = 0; good && (module = option_next(arguments, "game", &place));)
        good = modules_add(modules, module, wanted->launch, error);
    return good;
}

/* A script can wait for this line, and then connect. */
static void announce(const struct daemon *daemon, bool as_json)
{
    const char *socket = daemon->listener.address.sun_path;
    struct buffer line = {0};
    if (as_json) {
        struct json_writer json = {.out = &line};
        write_object(&json, NULL);
        write_text(&json, "socket", socket);
        write_text(&json, "dir", daemon->folder);
        write_end(&json);
    } else {
        print_plain(&line, "listening at %s, recording to %s", socket, daemon->folder);
    }
    buffer_add_char(&line, '\n');
    print_result(&line);
    fflush(stdout);
    buffer_free(&line);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct daemon_options wanted;
    struct modules modules = {0};
    struct daemon *daemon =
        read_options(arguments, &wanted, &modules, error) ? daemon_open(&wanted, error) : NULL;
    bool opened = daemon != NULL;

    if (opened) {
        announce(daemon, arguments->json);
        if (!daemon_run(daemon)) {
            print_message("retickd: every trace is finished; leaving work that would not stop");
            _Exit(EXIT_SUCCESS);
        }
    }
    modules_free(&modules);
    return opened ? EXIT_SUCCESS : COMMAND_FAILED;
}

static const struct command serve = {
    .summary = "Serve live simulations on a Unix socket, and record them all",
    .details = "Clients speak msgpack-RPC: they create sessions, step them, query any frame, fork "
               "and watch. retick call does that from a shell. SIGTERM or Ctrl-C finishes every "
               "trace and stops the daemon.",
    .example = "retickd --dir runs &\n"
               "retick call create '{\"game\": \"race\", \"pilot\": true}'",
    .options = {options},
    .run = run,
};

static const struct command *const commands[] = {&serve, NULL};

static const struct program retickd = {
    .name = "retickd",
    .summary = "Serves live simulations on a Unix socket, and records them all.",
    .commands = commands,
};

int main(int argc, char **argv)
{
    /* A client that has left, or a file past its limit, is then a write error like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* If this was inherited as ignored, a worker's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);

    descriptors_raise_limit(); /* a session or a clone takes up to five */
    memory_guard_init();
    query_limit_memory(QUERY_MEMORY_BYTES);
    return program_main(&retickd, argc, argv);
}
