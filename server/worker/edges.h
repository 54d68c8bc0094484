/* Notes which edges of its code a game takes, if that was built with -fsanitize-coverage=trace-pc.
 * There is one list for the process. */
#ifndef WORKER_EDGES_H
#define WORKER_EDGES_H

#include "wire/wire.h"

/* Places in the code are told by their distance from one in the module, wherever that was loaded.
 */
void edges_open(struct edges *list, uintptr_t landmark);

void edges_begin_frame(uint64_t frame);

#endif
