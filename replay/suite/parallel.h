/* Spreads numbered pieces of work over threads. */
#ifndef SUITE_PARALLEL_H
#define SUITE_PARALLEL_H

#include <stdbool.h>
#include <stdint.h>

#include "os/cores.h"

#define MAX_JOBS 1024

/* How many cores this process may use. */
/* Calls `work` with each number below `count`, starting them in order, on up to `jobs` threads of
 * which the caller's is one. Once a call has returned false, no more are started. */
void run_in_parallel(uint64_t count, unsigned jobs, bool (*work)(void *context, uint64_t number),
                     void *context);

#endif
