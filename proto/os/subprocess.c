#include "subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "processes.h"

enum {
    POLL_MICROSECONDS = 2000,
    POLLS_BEFORE_KILLING = 1000,
    LONGEST_COMPLAINT = 500,
    BLOCK_BYTES = 1 << 16,
};

/* Returns 0 or an errno. */
static int spawn(pid_t *id, const struct subprocess *subprocess, int output, int complaints)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    posix_spawn_file_actions_addopen(
        &actions, STDIN_FILENO, subprocess->input ? subprocess->input : "/dev/null", O_RDONLY, 0);
    if (subprocess->folder)
        posix_spawn_file_actions_addchdir_np(&actions, subprocess->folder);

    /* In a group of its own, a whole build can be ended and not only its shell. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, subprocess->stop ? POSIX_SPAWN_SETPGROUP : 0);

    const char **variables = changed_environment(subprocess->environment);
    int result = posix_spawnp(id, subprocess->words[0], &actions, &attributes,
                              (char *const *)subprocess->words, (char *const *)variables);
    free(variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

static int await_exit(pid_t id, const volatile sig_atomic_t *stop)
{
    int status = -1;
    int polls = 0;
    for (pid_t reaped; (reaped = waitpid(id, &status, stop ? WNOHANG : 0)) != id;) {
        if (reaped < 0 && errno != EINTR)
            return -1;
        if (stop && *stop && polls++ % POLLS_BEFORE_KILLING == 0)
            kill(-id, polls == 1 ? SIGTERM : SIGKILL);
        usleep(POLL_MICROSECONDS);
    }
    return WIFEXITED(status) && polls == 0 ? WEXITSTATUS(status) : -1;
}

static void read_back(int file, struct buffer *into)
{
    lseek(file, 0, SEEK_SET);
    for (ssize_t got = 1; got > 0;) {
        buffer_reserve(into, BLOCK_BYTES);
        got = read(file, into->data + into->size, BLOCK_BYTES);
        into->size += got > 0 ? (size_t)got : 0;
    }
}

static void explain(const char *program, int code, int complaints, struct error *error)
{
    struct buffer said = {0};
    if (complaints >= 0)
        read_back(complaints, &said);
    while (said.size > 0 && said.data[said.size - 1] == '\n')
        said.size--;

    size_t start = said.size > LONGEST_COMPLAINT ? said.size - LONGEST_COMPLAINT : 0;
    if (said.size > 0)
        error_set(error, VERDICT_ERROR, "%s: %s", program, buffer_text(&said) + start);
    else if (code < 0)
        error_set(error, VERDICT_ERROR, "%s was killed", program);
    else
        error_set(error, VERDICT_ERROR, "%s exited with status %d", program, code);
    buffer_free(&said);
}

static int run(const struct subprocess *subprocess, int output, int complaints, struct error *error)
{
    pid_t id;
    int cause = spawn(&id, subprocess, output, complaints);
    if (cause != 0) {
        error_set(error, VERDICT_ERROR, "cannot run %s: %s", subprocess->words[0], strerror(cause));
        return -1;
    }

    int code = await_exit(id, subprocess->stop);
    if (code != 0)
        explain(subprocess->words[0], code, subprocess->log ? -1 : complaints, error);
    else if (subprocess->output && !subprocess->log)
        read_back(output, subprocess->output);
    return code;
}

bool subprocess_run(const struct subprocess *subprocess, int *status, struct error *error)
{
    /* Files, as a pipe would have to be emptied while the program runs. */
    int output = subprocess->log
                     ? open(subprocess->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE)
                     : memfd_create("stdout", MFD_CLOEXEC);
    int complaints = subprocess->log ? output : memfd_create("stderr", MFD_CLOEXEC);

    int code = -1;
    if (output >= 0 && complaints >= 0)
        code = run(subprocess, output, complaints, error);
    else
        error_set(error, VERDICT_ERROR, "cannot keep what %s prints: %s", subprocess->words[0],
                  strerror(errno));

    if (complaints >= 0 && complaints != output)
        close(complaints);
    if (output >= 0)
        close(output);
    if (status)
        *status = code;
    return code == 0;
}
