#include "inventory.h"

#include <string.h>

#include "os/address_space.h"

#define FIRST_CAPACITY 4096

struct inventory inventory;

static struct inventory_block *blocks;
static size_t capacity;

uint32_t inventory_new_place(void)
{
    if (inventory.block_count == capacity) {
        size_t count = capacity ? capacity * 2 : FIRST_CAPACITY;

        /* The list cannot be on the heap that it lists. */
        void *memory =
            address_space_resize(blocks, capacity * sizeof *blocks, count * sizeof *blocks);
        if (!memory)
            return 0;
        blocks = memory;
        capacity = count;
        inventory.blocks = (uintptr_t)memory;
    }
    return (uint32_t)++inventory.block_count;
}

void inventory_set(uint32_t place, const void *memory, size_t size, const void *stack)
{
    struct inventory_block *block = &blocks[place - 1];
    block->address = (uintptr_t)memory;
    block->size = size;
    if (stack)
        memcpy(block->stack, stack, sizeof block->stack);
}
