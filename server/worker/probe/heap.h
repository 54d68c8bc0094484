/* The probe's malloc, which replaces the C library's for the whole process. What the game allocates
 * lies apart from what the host does, so its addresses depend on nothing but its own calls. */
#ifndef PROBE_HEAP_H
#define PROBE_HEAP_H

#include "wire/probe_setup.h"

enum zone_name {
    ZONE_HOST,
    ZONE_MODULE, /* for its constructors, and for an earlier session */
    ZONE_GAME,
    ZONE_RELOADED_GAME,
    ZONES,
};

/* Before the module is loaded. */
void heap_set_up(const struct probe_setup *setup);

/* Where the game's memory comes from, from now on. */
void heap_use(enum zone_name zone);

/* How often the game has asked for memory. */
uint64_t heap_allocations(void);

#endif
