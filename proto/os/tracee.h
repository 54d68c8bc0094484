/* A child process seen as a debugger sees it: its memory, and hardware watchpoints under ptrace. */
#ifndef OS_TRACEE_H
#define OS_TRACEE_H

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

#include "core/error.h"

enum {
    WATCHPOINTS = 4,
    TRAP_INSTRUCTION = 0xcc,
};

/* A descriptor on which offsets are addresses, for pread() and pwrite(); or -1. It needs no ptrace
 * call, and also writes to what the process may only read. */
int process_memory_open(pid_t process, struct error *error);

/* How much of a stretch of its private memory there is up to the end of the last page that it has
 * ever touched. The rest is zero. */
uint64_t process_memory_touched(pid_t process, uint64_t start, uint64_t size);

/* The size is 1, 2, 4 or 8, and the address a multiple of it. Size 0 is none. */
struct watchpoint {
    uint64_t address;
    uint8_t size;
    bool is_code; /* of size 1: a thread stops just before it runs that instruction */
};

struct tracee {
    pid_t *threads;
    size_t thread_count;
    struct watchpoint watchpoints[WATCHPOINTS];
    int signals;
    sigset_t usual_mask;

    pid_t stopped; /* the thread, or 0 */
    int pending_signal;
    bool has_traps; /* the caller has put TRAP_INSTRUCTION into its code */
};

enum tracee_event {
    TRACEE_RUNS,
    TRACEE_WROTE,   /* a thread has stopped at a watchpoint */
    TRACEE_TRAPPED, /* or at a trap, and will go on with what then stands in its place */
    TRACEE_FAULTS,  /* or at a signal that ends it, or on its way out */
    TRACEE_GONE,
};

struct tracee_stop {
    enum tracee_event event;
    unsigned watchpoints; /* a bit for each that was written to */
    uint64_t next_instruction;
};

/* Sets the watchpoints in each thread that the process has now, and lets it go on. Only the calling
 * thread may use the tracee. On failure there is nothing to detach. */
bool tracee_attach(struct tracee *tracee, pid_t process,
                   const struct watchpoint watchpoints[WATCHPOINTS], struct error *error);

/* Lets a stopped thread go on. Unless `wake` is -1, it then waits for a moment at most: for a stop,
 * or for that descriptor to be readable. It never reaps the process. */
struct tracee_stop tracee_continue(struct tracee *tracee, int wake);

/* Stops its first thread wherever it is. */
void tracee_interrupt(struct tracee *tracee);

/* While a thread is stopped: gives it another watchpoint in that place. */
void tracee_watch(struct tracee *tracee, int place, struct watchpoint watchpoint);

/* The registers in which a function returns its result. */
struct result_registers {
    uint64_t integers[2];
    uint64_t reals[2];
};

enum {
    STACK_POINTER = 7
};

/* These are for the stopped thread too. A register goes by its number in DWARF. */
uint64_t tracee_register(const struct tracee *tracee, int number);
struct result_registers tracee_result(const struct tracee *tracee);
void tracee_set_result(const struct tracee *tracee, struct result_registers result);

/* It goes on without watchpoints, and takes the signal that it has stopped at. */
void tracee_detach(struct tracee *tracee);

#endif
