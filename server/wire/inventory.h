/* Where a game's state lies in a retick-probe. The probe keeps this in its own memory, and
 * `retick why` reads it from there, so a clone has its own. */
#ifndef WIRE_INVENTORY_H
#define WIRE_INVENTORY_H

#include <stdint.h>

#include "core/bounds.h"

enum {
    INVENTORY_STACK_WORDS = 8
};

struct inventory_block {
    uint64_t address; /* 0 while it is free */
    uint64_t size;

    /* The top of the stack as it was allocated. The first of these that points into the game's code
     * is where it asked, even if that was through operator new or strdup(). */
    uint64_t stack[INVENTORY_STACK_WORDS];
};

struct inventory {
    uint64_t state; /* what create() returned */
    uint64_t step;  /* the function that takes it */
    uint64_t blocks;
    uint64_t block_count;

    /* Each publish() writes the address of its rows here, for a watchpoint to catch. */
    uint64_t published[MAX_CHANNELS];
    uint64_t failure; /* and fail() that of its message */
};

#endif
