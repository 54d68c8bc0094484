/* Keeps the daemon alive when memory runs out.
 *
 * A small allocation that fails is served from a reserve. A large one ends the guarded work that
 * asked for it. New work is taken only while there is room to spare, so both are rare. */
#ifndef DAEMON_MEMORY_GUARD_H
#define DAEMON_MEMORY_GUARD_H

#include <stdbool.h>
#include <stdint.h>

/* Once, before there are threads. */
void memory_guard_init(void);

/* False if the work was abandoned within an allocation. What it held only in local variables is
 * then lost, and what it was changing is fit only to be freed. */
bool memory_guarded(void (*work)(void *context), void *context);

/* Whether the reserve is whole, and that many sessions have room to run flat out. */
bool memory_has_room(uint64_t sessions);

#endif
