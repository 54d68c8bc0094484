#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "installation.h"

/* The worker's ends of things, numbered clear of where they are going. */
struct inheritance {
    int doorbell;
    int memory;
    int lifeline;
};

static int moved_clear(int descriptor)
{
    if (descriptor < 0 || descriptor > WIRE_LIFELINE)
        return descriptor;

    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, WIRE_LIFELINE + 1);
    close(descriptor);
    return moved;
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

/* A limit on the size of files holds for a memfd too, but not for System V's shared memory. The
 * file then has only the segment's id. */
static void *share_segment(int memory)
{
    int32_t id = shmget(IPC_PRIVATE, sizeof(struct wire), IPC_CREAT | S_IRUSR | S_IWUSR);
    if (id < 0)
        return MAP_FAILED;

    /* It goes once nobody has it attached. Until then, Linux lets the worker attach it. */
    void *wire = write(memory, &id, sizeof id) == sizeof id ? shmat(id, NULL, 0) : MAP_FAILED;
    shmctl(id, IPC_RMID, NULL);
    return wire;
}

static void *share_file(int memory)
{
    if (ftruncate(memory, sizeof(struct wire)) != 0)
        return MAP_FAILED;

    /* Sealed, so that no game can shrink it from under us. */
    fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
    return mmap(NULL, sizeof(struct wire), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
}

static bool share_memory(struct process *process, struct inheritance *inheritance)
{
    inheritance->memory = moved_clear(memfd_create("retick", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (inheritance->memory < 0)
        return false;

    struct rlimit limit;
    bool fits = getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= sizeof(struct wire);
    void *wire = fits ? share_file(inheritance->memory) : share_segment(inheritance->memory);
    if (wire == MAP_FAILED)
        return false;
    process->wire = wire;
    process->wire->version = WIRE_VERSION;
    return true;
}

static bool connect_ends(struct process *process, struct inheritance *inheritance)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    process->doorbell = ends[0];
    inheritance->doorbell = moved_clear(ends[1]);

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    inheritance->lifeline = moved_clear(ends[0]);
    process->lifeline = ends[1];
    return inheritance->doorbell >= 0 && inheritance->lifeline >= 0;
}

/* Returns 0 or an errno. */
static int spawn(pid_t *id, char *const *command, const struct inheritance *inheritance,
                 const struct launch *launch)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!launch->runner)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (launch->quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!launch->keeps_stdout)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, inheritance->doorbell, WIRE_DOORBELL);
    posix_spawn_file_actions_adddup2(&actions, inheritance->memory, WIRE_MEMORY);
    posix_spawn_file_actions_adddup2(&actions, inheritance->lifeline, WIRE_LIFELINE);

    /* A game meets the same signal settings under every supervisor. */
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int result = posix_spawn(id, command[0], &actions, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

/* Like spawn(). A container may not let addresses be fixed; the probe's heap is, in any case. */
static int spawn_probe(struct process *process, char *const *command,
                       const struct inheritance *inheritance, const struct launch *launch)
{
    const unsigned long query = 0xffffffff;
    int usual = personality(query);
    process->wire->setup = *launch->setup;
    if (launch->setup->addresses == ADDRESSES_FIXED)
        personality((unsigned long)usual | ADDR_NO_RANDOMIZE);

    int result = spawn(&process->id, command, inheritance, launch);
    personality((unsigned long)usual);
    return result;
}

static bool run_worker(struct process *process, const struct launch *launch,
                       const struct inheritance *inheritance, struct error *error)
{
    /* The paths go to the shell as arguments, so nothing in them is ever interpreted. */
    char *worker = launch->worker ? copy_text(launch->worker) : installed_worker();
    char *script = format_text("%s \"$@\"", launch->runner ? launch->runner : "");
    const char *through_shell[] = {"/bin/sh", "-c", script, "sh", worker, launch->module, NULL};
    const char **command = launch->runner ? through_shell : through_shell + 4;

    int result = launch->setup ? spawn_probe(process, (char *const *)command, inheritance, launch)
                               : spawn(&process->id, (char *const *)command, inheritance, launch);
    if (result != 0) {
        process->id = 0;
        error_set(error, VERDICT_ERROR, "cannot run %s: %s", command[0], strerror(result));
    }
    free(worker);
    free(script);
    return result == 0;
}

bool process_start(struct process *process, const struct launch *launch, struct error *error)
{
    struct inheritance inheritance = {-1, -1, -1};
    *process = (struct process){.doorbell = -1, .lifeline = -1};

    bool started = share_memory(process, &inheritance) && connect_ends(process, &inheritance)
                       ? run_worker(process, launch, &inheritance, error)
                       : fail(error, "cannot start a worker: %s", strerror(errno));

    close_if_open(inheritance.doorbell);
    close_if_open(inheritance.memory);
    close_if_open(inheritance.lifeline);
    if (!started)
        process_close(process);
    return started;
}

static bool reap(struct process *process, int flags)
{
    while (process->id) {
        pid_t reaped = waitpid(process->id, &process->status, flags);
        if (reaped == 0)
            return false;
        if (reaped > 0 || errno != EINTR)
            process->id = 0;
    }
    return true;
}

bool process_has_ended(struct process *process)
{
    return reap(process, WNOHANG);
}

void process_wait(struct process *process)
{
    reap(process, 0);
}

void process_kill(struct process *process)
{
    if (process->id)
        kill(process->id, SIGKILL);
    process_wait(process);
}

char *process_describe_end(const struct process *process)
{
    if (!WIFSIGNALED(process->status))
        return format_text("it exited with status %d", WEXITSTATUS(process->status));

    int number = WTERMSIG(process->status);
    const char *name = sigabbrev_np(number);
    if (!name)
        return format_text("signal %d", number);
    return format_text("%s (SIG%s)", sigdescr_np(number), name);
}

void process_close(struct process *process)
{
    process_kill(process);
    close_if_open(process->doorbell);
    close_if_open(process->lifeline);
    if (process->wire)
        munmap(process->wire, sizeof *process->wire);
    *process = (struct process){.doorbell = -1, .lifeline = -1};
}
