/* A worker's process: starting it, and learning how it ended. */
#ifndef SESSION_PROCESS_H
#define SESSION_PROCESS_H

#include <sys/types.h>

#include "core/error.h"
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

    const struct probe_setup *setup; /* for a worker that is a retick-probe, or NULL */
    bool keeps_stdout;               /* for a debugger. If not, it goes to stderr */

    /* Or NULL. Once another thread sets it, the worker is killed within a tick. */
    const atomic_bool *cancelled;
    bool quiet; /* what the game prints goes nowhere */
};

struct process {
    pid_t id; /* 0 once it has been reaped */
    int status;
    int doorbell;
    int lifeline;
    struct wire *wire;
};

/* On failure there is nothing to close. */
bool process_start(struct process *process, const struct launch *launch, struct error *error);

/* Whether it has ended, in which case it is reaped. */
bool process_has_ended(struct process *process);

/* Both reap it. Killing one that is already on its way out does not change its status. */
void process_kill(struct process *process);
void process_wait(struct process *process);

/* How a reaped one ended: "Aborted (SIGABRT)", "it exited with status 3". The caller frees it. */
char *process_describe_end(const struct process *process);

/* Kills it if need be. */
void process_close(struct process *process);

#endif
