#include "processes.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"

#define QUERY_PERSONALITY 0xffffffff

static bool is_changed(const char *variable, const char *const *changes)
{
    for (; changes && *changes; changes++) {
        size_t length = strcspn(*changes, "=");
        if (strncmp(variable, *changes, length) == 0 && variable[length] == '=')
            return true;
    }
    return false;
}

const char **changed_environment(const char *const *changes)
{
    const char **variables = NULL;
    size_t count = 0;
    for (char **variable = environ; *variable; variable++) {
        if (!is_changed(*variable, changes))
            *APPEND(variables, count) = *variable;
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '='))
            *APPEND(variables, count) = *changes;
    }
    *APPEND(variables, count) = NULL;
    return variables;
}

static int spawn(const struct program *program, const posix_spawn_file_actions_t *actions,
                 pid_t *id)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              (program->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));

    /* A personality is the thread's own, and passes to its children. */
    int usual = program->fixes_addresses ? personality(QUERY_PERSONALITY) : -1;
    if (usual >= 0)
        personality((unsigned long)usual | ADDR_NO_RANDOMIZE);
    const char **variables = changed_environment(program->environment);
    int result = posix_spawn(id, program->words[0], actions, &attributes, program->words,
                             (char *const *)variables);
    free(variables);
    if (usual >= 0)
        personality((unsigned long)usual);

    posix_spawnattr_destroy(&attributes);
    return result;
}

int program_start(const struct program *program, pid_t *id)
{
    assert(program->file_count <= MOST_GIVEN_FILES);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);

    /* Each is copied clear of the numbers that are being filled, so that none is overwritten. */
    int copies[MOST_GIVEN_FILES];
    int copy_count = 0;
    int result = 0;
    for (int i = 0; i < program->file_count && result == 0; i++) {
        if (program->files[i] == FILE_NULL_DEVICE)
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        if (program->files[i] < 0)
            continue;

        int copy = fcntl(program->files[i], F_DUPFD_CLOEXEC, program->file_count);
        result = copy < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, copy, i);
        if (copy >= 0)
            copies[copy_count++] = copy;
    }
    if (program->closes_other_files)
        posix_spawn_file_actions_addclosefrom_np(&actions, program->file_count);

    if (result == 0)
        result = spawn(program, &actions, id);
    while (copy_count > 0)
        close(copies[--copy_count]);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

char *own_program_path(void)
{
    return realpath("/proc/self/exe", NULL);
}

void set_own_name(const char *name)
{
    prctl(PR_SET_NAME, name);
}

int kernel_kill(pid_t process, int signal)
{
    return (int)syscall(SYS_kill, process, signal);
}

pid_t own_process_id(void)
{
    return (pid_t)syscall(SYS_getpid);
}

static void kill_with_pipe(pid_t owner, int pipe)
{
    fcntl(pipe, F_SETOWN, owner);
    fcntl(pipe, F_SETSIG, SIGKILL);
    fcntl(pipe, F_SETFL, O_ASYNC);
}

void die_with_pipe(int pipe)
{
    kill_with_pipe(own_process_id(), pipe);
}

void kill_group_with_pipe(pid_t group, int pipe)
{
    kill_with_pipe(-group, pipe);
}

void end_with_status(int status)
{
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0UL);
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

/* It is not left on, since nobody would reap what games and builds leave behind. */
static void count_adopters(int change)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int adopters;

    pthread_mutex_lock(&lock);
    adopters += change;
    assert(adopters >= 0);
    prctl(PR_SET_CHILD_SUBREAPER, (unsigned long)(adopters > 0));
    pthread_mutex_unlock(&lock);
}

void orphans_begin_adopting(void)
{
    count_adopters(1);
}

void orphans_end_adopting(void)
{
    count_adopters(-1);
}

char *describe_wait_status(int status)
{
    if (!WIFSIGNALED(status))
        return format_text("it exited with status %d", WEXITSTATUS(status));

    int number = WTERMSIG(status);
    const char *name = sigabbrev_np(number);
    if (!name)
        return format_text("signal %d", number);
    return format_text("%s (SIG%s)", sigdescr_np(number), name);
}

size_t process_own_bytes(pid_t process)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/statm", (int)process);
    FILE *file = fopen(text, "re");
    char *at = file ? fgets(text, sizeof text, file) : NULL;
    if (file)
        fclose(file);

    size_t pages[3] = {0}; /* mapped, resident, and of those shared */
    for (size_t i = 0; at && i < COUNT_OF(pages); i++)
        pages[i] = strtoul(at, &at, 10);
    return (pages[1] - pages[2]) * (size_t)sysconf(_SC_PAGESIZE);
}
