#include "entry.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bridge.h"
#include "core/memory.h"
#include "os/channels.h"
#include "os/processes.h"
#include "os/program_file.h"
#include "session/build_id.h"

/* The program's descriptors. The second only ties its life to ours. */
enum {
    GAME_DESCRIPTOR = 3,
    LIFELINE_DESCRIPTOR,
};

/* How soon a death is seen while the program's children hold its descriptor open. */
#define WAIT_MICROSECONDS 100000

static struct {
    pid_t id;
    bool has_greeted;
    bool has_ended;
    int status;
} child;

static bool is_there(bool hung_up)
{
    child.has_ended = waitpid(child.id, &child.status, hung_up ? 0 : WNOHANG) == child.id;
    if (child.has_ended && child.has_greeted)
        end_with_status(child.status);
    return !child.has_ended;
}

static void set_environment(void)
{
    const char *given = getenv(HASH_SEED_VARIABLE);
    char *seed = copy_text(given ? given : "0");
    setenv(HASH_SEED_VARIABLE, seed, true);
    setenv("PYTHONHASHSEED", seed, true);
    setenv("PERL_HASH_SEED", seed, true);
    free(seed);

    /* Python would take its cached code for that of a file with the same size and second. */
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    setenv("RETICK_FD", "3", true);
}

static bool start(const char *program, int *socket, struct error *error)
{
    const char *command = program_command(program);
    const char *through_shell[] = {"/bin/sh", "-c", command, NULL};
    const char *alone[] = {program, NULL};
    struct program setup = {
        .words = (char *const *)(command ? through_shell : alone),
        .files = {FILE_INHERITED, FILE_INHERITED, FILE_INHERITED},
        .file_count = LIFELINE_DESCRIPTOR + 1,
        .has_own_group = true,
    };
    int held_until_we_end;
    if (!socket_pair_open(socket, &setup.files[GAME_DESCRIPTOR]) ||
        !pipe_open(&setup.files[LIFELINE_DESCRIPTOR], &held_until_we_end))
        return fail(error, "cannot start it: %s", strerror(errno));

    struct timeval wait = {.tv_usec = WAIT_MICROSECONDS};
    setsockopt(*socket, SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
    setsockopt(*socket, SOL_SOCKET, SO_SNDTIMEO, &wait, sizeof wait);
    set_environment();

    int problem = program_start(&setup, &child.id);
    if (problem == 0)
        kill_group_with_pipe(child.id, setup.files[LIFELINE_DESCRIPTOR]);
    close(setup.files[GAME_DESCRIPTOR]);
    close(setup.files[LIFELINE_DESCRIPTOR]);

    if (problem == EACCES || problem == ENOEXEC)
        return fail(error, "it is neither a module nor a program that can be run; a script needs "
                           "a #! line and chmod +x, or else --game-command");
    if (problem == ENOENT)
        return fail(error, "the interpreter on its #! line is not there, or the line ends in CRLF");
    return problem == 0 || fail(error, "cannot start it: %s", strerror(problem));
}

static uint64_t add_source(uint64_t digest, const char *path)
{
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? build_id_add_file(digest, path) : digest;
}

/* Of the program; or of each word of a command, by its content if it is a file. */
static uint64_t first_digest(const char *program)
{
    const char *command = program_command(program);
    if (!command)
        return add_source(0, program);

    uint64_t digest = 0;
    char *words = copy_text(command);
    for (char *rest = words, *word; (word = strsep(&rest, " \t\n'\""));) {
        uint64_t with_file = add_source(digest, word);
        digest = with_file != digest ? with_file : build_id_add_text(digest, word);
    }
    free(words);
    return digest;
}

const rtk_game *retick_bridge(const char *program, struct error *error)
{
    uint64_t digest = first_digest(program);
    struct peer peer = {.is_there = is_there};
    if (!start(program, &peer.socket, error))
        return NULL;

    const rtk_game *game = bridge_open(peer, digest, add_source, error);

    /* So that the program can flush what it has printed, before our end kills it. */
    atexit(bridge_close);
    child.has_greeted = true;
    if (child.has_ended) {
        char *end = describe_wait_status(child.status);
        error_set(error, VERDICT_ERROR, "the program ended before its greeting: %s", end);
        free(end);
    }
    return game;
}
