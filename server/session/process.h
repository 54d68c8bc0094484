/* A worker's process: starting it, and learning how it ended. */
#ifndef SESSION_PROCESS_H
#define SESSION_PROCESS_H

#include <sys/stat.h>
#include <sys/types.h>

#include "core/error.h"
#include "output.h"
#include "wire/wire.h"

/* In seconds. */
#define DEFAULT_TIMEOUT 10.0
#define LONGEST_TIMEOUT 1e6

/* Loading a module, create(), load() and destroy() may take this many times as long as a frame. */
#define SETUP_PATIENCE 30

/* How to run a game. It borrows its texts. */
struct launch {
    const char *module;
    const char *worker; /* NULL for the installed one */
    const char *runner; /* a shell command to put before it, or NULL */
    double timeout;     /* for one frame, in seconds; 0 for none */
    enum rounding rounding;

    const struct probe_setup *setup; /* for a worker that is a retick-probe, or NULL */
    const char *const *environment;  /* changes to ours, such as "LANG=C", or NULL */
    bool small_ring;                 /* for one of many sessions that live long */
    bool keeps_stdout;               /* for a debugger. If not, it goes to stderr */

    /* Or NULL. Once another thread sets it, the worker is killed within a tick. */
    const atomic_bool *cancelled;

    /* What the game prints is not shown, unless there is a runner. A fault then has its last lines.
     */
    bool quiet;
    bool output_may_lag; /* closing a session does not wait for a slow reader of stderr */
};

enum printing {
    PRINTING_SHOWN,
    PRINTING_LAGGING,
    PRINTING_QUIET,
    PRINTING_DIRECT, /* the worker has our stderr, and there is no `output` */
};

struct process {
    pid_t id; /* 0 once it has been reaped */
    int status;
    int doorbell;
    int lifeline;
    struct wire *wire;
    enum printing printing;
    struct output *output;
    char *module;
    struct stat module_status; /* as the worker started */
    bool lost_wire;            /* it hung up, but ran on */
};

/* On failure there is nothing to close. */
bool process_start(struct process *process, const struct launch *launch, struct error *error);

/* Makes the wire for a clone, and sends the original its ends. On failure there is nothing to
 * close.
 */
bool process_prepare_clone(struct process *clone, const struct process *original,
                           struct error *error);

/* Gives a prepared clone its process. False if that is no child of ours. */
bool process_adopt(struct process *clone, pid_t id);

/* Whether it has ended, in which case it is reaped. */
bool process_has_ended(struct process *process);

/* Both reap it. Killing one that is already on its way out does not change its status. */
void process_kill(struct process *process);
void process_wait(struct process *process);

/* Like process_kill(), for one whose end of the doorbell has closed. */
void process_end_after_hang_up(struct process *process);

/* How a reaped one ended: "Aborted (SIGABRT)", "it exited with status 3". The caller frees it. */
char *process_describe_end(const struct process *process);

/* Whether its module is still the same file, but has been written to. Loaded code changes with it.
 */
bool process_module_was_overwritten(const struct process *process);

/* Kills it if need be. */
void process_close(struct process *process);

#endif
