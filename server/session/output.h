/* What a game prints. It goes through a pipe to a thread of the supervisor's, so that neither a
 * slow reader of stderr nor a closed one can make the game hang or crash. */
#ifndef SESSION_OUTPUT_H
#define SESSION_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

#define LAST_LINES 20

struct output;

/* Takes over the reading end of a pipe. It borrows a socket whose shutdown wakes it. Unless it is
 * quiet, it passes all on to stderr. NULL, with errno set, if it cannot start. */
struct output *output_open(int pipe, int socket, bool quiet);

/* These all take NULL. */

/* Gives a fault the last lines that were printed and not shown. */
void output_explain(struct output *output, struct error *fault);

/* The total of bytes that were passed on to stderr, and of seconds spent waiting for it. */
struct output_totals {
    uint64_t bytes;
    double seconds;
};
struct output_totals output_totals(const struct output *output);

/* Once the worker has ended. It shuts the socket down. If it is not to wait until stderr has taken
 * the rest, the thread goes on with that. */
void output_close(struct output *output, bool waits);

#endif
