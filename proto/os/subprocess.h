/* Runs another program and waits for it. No shell comes between, so arguments stay text. */
#ifndef OS_SUBPROCESS_H
#define OS_SUBPROCESS_H

#include <signal.h>

#include "core/buffer.h"

/* It borrows all of these. */
struct subprocess {
    const char *const *words; /* ends with NULL. The first is looked for on the PATH */
    const char *folder;       /* to run in, or NULL */
    const char *log;          /* a file for all that it prints, or NULL */
    struct buffer *output;    /* without a log: gets its stdout. May be NULL */

    /* May be NULL. Once it is set, the program and all that it started are ended. */
    const volatile sig_atomic_t *stop;

    const char *input;              /* a file for its stdin, or NULL */
    const char *const *environment; /* changes to ours, as for changed_environment(); or NULL */
};

/* True if it exits with 0. Otherwise the error has the end of its stderr, and `status`, which may
 * be NULL, its exit code: -1 if it did not start or was killed. */
bool subprocess_run(const struct subprocess *subprocess, int *status, struct error *error);

#endif
