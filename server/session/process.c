#include "process.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "installation.h"
#include "os/channels.h"
#include "os/processes.h"
#include "os/program_file.h"
#include "os/shared_memory.h"

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

static bool open_output(struct process *process, int *writing)
{
    int reading;
    if (pipe_open(&reading, writing))
        process->output =
            output_open(reading, process->doorbell, process->printing == PRINTING_QUIET);
    return process->output != NULL;
}

/* Makes all that connects us with a worker. Close its ends whether this succeeds or not. */
static bool open_ends(struct process *process, enum printing printing, int ends[WIRE_ENDS])
{
    *process = (struct process){.doorbell = -1, .lifeline = -1, .printing = printing};
    for (int i = 0; i < WIRE_ENDS; i++)
        ends[i] = -1;

    process->wire = shared_memory_create(sizeof *process->wire, &ends[END_MEMORY]);
    if (!process->wire)
        return false;
    process->wire->version = WIRE_VERSION;
    return socket_pair_open(&process->doorbell, &ends[END_DOORBELL]) &&
           pipe_open(&ends[END_LIFELINE], &process->lifeline) &&
           (printing == PRINTING_DIRECT || open_output(process, &ends[END_OUTPUT]));
}

static void close_ends(const int ends[WIRE_ENDS])
{
    for (int i = 0; i < WIRE_ENDS; i++)
        close_if_open(ends[i]);
}

static bool run_worker(struct process *process, const struct launch *launch,
                       const int ends[WIRE_ENDS], struct error *error)
{
    process->wire->replies_grow = !launch->small_ring;
    /* The paths go to the shell as arguments, so nothing in them is ever interpreted. */
    char *worker = launch->worker ? copy_text(launch->worker) : installed_worker();
    char *script = format_text("%s \"$@\"", launch->runner ? launch->runner : "");
    const char *through_shell[] = {"/bin/sh", "-c", script, "sh", worker, launch->module, NULL};
    const char **command = launch->runner ? through_shell : through_shell + 4;

    int output = process->output ? ends[END_OUTPUT] : STDERR_FILENO;
    struct program program = {
        .words = (char *const *)command,
        .files =
            {
                [STDIN_FILENO] = launch->runner ? FILE_INHERITED : FILE_NULL_DEVICE,
                [STDOUT_FILENO] = launch->keeps_stdout ? FILE_INHERITED : output,
                [STDERR_FILENO] = output,
                [FIRST_END + END_DOORBELL] = ends[END_DOORBELL],
                [FIRST_END + END_MEMORY] = ends[END_MEMORY],
                [FIRST_END + END_LIFELINE] = ends[END_LIFELINE],
            },
        .file_count = FIRST_END + END_OUTPUT,
        .closes_other_files = !launch->runner,
        .environment = launch->environment,
        .fixes_addresses = launch->setup && launch->setup->addresses == ADDRESSES_FIXED,
    };
    if (launch->setup)
        process->wire->setup = *launch->setup;

    if (stat(launch->module, &process->module_status) == 0 && !is_program(launch->module))
        process->module = copy_text(launch->module);

    int result = program_start(&program, &process->id);
    if (result != 0) {
        process->id = 0;
        error_set(error, VERDICT_ERROR, "cannot run %s: %s", command[0], strerror(result));
    }
    free(worker);
    free(script);
    return result == 0;
}

/* A runner may be a debugger, which needs the terminal itself; or valgrind, whose words are what
 * the user came for. */
static enum printing printing_for(const struct launch *launch)
{
    if (launch->keeps_stdout || (launch->runner && isatty(STDERR_FILENO)))
        return PRINTING_DIRECT;
    if (launch->quiet && !launch->runner)
        return PRINTING_QUIET;
    return launch->output_may_lag ? PRINTING_LAGGING : PRINTING_SHOWN;
}

bool process_start(struct process *process, const struct launch *launch, struct error *error)
{
    int ends[WIRE_ENDS];
    bool started = open_ends(process, printing_for(launch), ends)
                       ? run_worker(process, launch, ends, error)
                       : fail(error, "cannot start a worker: %s", strerror(errno));
    close_ends(ends);
    if (!started)
        process_close(process);
    return started;
}

bool process_prepare_clone(struct process *clone, const struct process *original,
                           struct error *error)
{
    int ends[WIRE_ENDS];
    enum printing printing = original->output ? original->printing : PRINTING_SHOWN;
    bool sent = (open_ends(clone, printing, ends) &&
                 socket_send_files(original->doorbell, ends, WIRE_ENDS)) ||
                fail(error, "%s", strerror(errno));
    close_ends(ends);
    if (!sent) {
        process_close(clone);
        return false;
    }

    clone->module = copy_text(original->module);
    clone->module_status = original->module_status;
    clone->wire->setup = original->wire->setup;
    memcpy(&clone->wire->observations, &original->wire->observations,
           offsetof(struct observations, uses)); /* a clone begins its own lists */
    clone->wire->activity = original->wire->activity;
    return true;
}

bool process_adopt(struct process *clone, pid_t id)
{
    assert(clone->id == 0);
    if (id <= 0 || waitid(P_PID, (id_t)id, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return false;
    clone->id = id;
    return true;
}

/* False if it has not ended: it runs on, or has only stopped. */
static bool reap(struct process *process, int flags)
{
    while (process->id) {
        int status;
        pid_t reaped = waitpid(process->id, &status, flags);
        if (reaped == 0 || (reaped > 0 && WIFSTOPPED(status)))
            return false;
        if (reaped > 0)
            process->status = status;
        if (reaped > 0 || errno != EINTR)
            process->id = 0;
    }
    return true;
}

bool process_has_ended(struct process *process)
{
    /* It only looks at first: waitpid() would also take a stop that a tracer is waiting for. */
    siginfo_t state = {0};
    if (process->id && waitid(P_PID, (id_t)process->id, &state, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        (state.si_pid == 0 || state.si_code == CLD_TRAPPED))
        return false;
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

void process_end_after_hang_up(struct process *process)
{
    /* One that is on its way out cannot be stopped any more. */
    if (process->id)
        kill(process->id, SIGSTOP);
    process->lost_wire = !reap(process, WUNTRACED);
    process_kill(process);
}

char *process_describe_end(const struct process *process)
{
    assert(process->id == 0);
    if (process->lost_wire || process->wire->lost_doorbell)
        return copy_text("it had closed its worker's descriptors, or run another program in its "
                         "place, in this frame or an earlier one");
    return describe_wait_status(process->status);
}

bool process_module_was_overwritten(const struct process *process)
{
    struct stat now;
    const struct stat *then = &process->module_status;
    return process->module && stat(process->module, &now) == 0 && now.st_dev == then->st_dev &&
           now.st_ino == then->st_ino &&
           memcmp(&now.st_mtim, &then->st_mtim, sizeof now.st_mtim) != 0;
}

void process_close(struct process *process)
{
    process_kill(process);
    output_close(process->output, process->printing != PRINTING_LAGGING);
    free(process->module);
    close_if_open(process->doorbell);
    close_if_open(process->lifeline);
    if (process->wire)
        munmap(process->wire, sizeof *process->wire);
    *process = (struct process){.doorbell = -1, .lifeline = -1};
}
