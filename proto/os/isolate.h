/* Runs a function in a copy of this process, so that it can be ended at any moment, and so that
 * neither a crash nor the memory that it takes can harm the caller. */
#ifndef OS_ISOLATE_H
#define OS_ISOLATE_H

#include <sys/types.h>

#include "core/error.h"

/* Zeroed is closed. */
struct isolated {
    pid_t id;
    int output;
};

/* The copy has only the calling thread, and dies with it. Of the open files it keeps the standard
 * three and `kept`. `work` writes its results to the descriptor that it is given. */
bool isolated_start(struct isolated *copy, void (*work)(void *context, int output), void *context,
                    int kept, struct error *error);

/* Reads exactly that much of the results. False if the copy has ended without them, or once
 * `should_stop`, which is asked every few milliseconds, says so. */
bool isolated_read(const struct isolated *copy, void *data, size_t size,
                   bool (*should_stop)(void *context), void *context);

/* For `work`. It does not return if nobody is reading any more. */
void isolated_write(int output, const void *data, size_t size);

/* Kills the copy if it is still there. */
void isolated_close(struct isolated *copy);

#endif
