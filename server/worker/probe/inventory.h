/* Keeps the inventory of wire/inventory.h. Blocks are listed only if the set-up asks for that. */
#ifndef PROBE_INVENTORY_H
#define PROBE_INVENTORY_H

#include <stddef.h>

#include "wire/inventory.h"

extern struct inventory inventory;

/* For the heap, under its lock. A place in the list, counted from 1, that a block keeps for good;
 * or 0 if there is no room. */
uint32_t inventory_new_place(void);

/* `stack` is where a return address lies, or NULL to keep the last. Memory that is NULL has been
 * freed. */
void inventory_set(uint32_t place, const void *memory, size_t size, const void *stack);

#endif
