#include "animation/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A block for each array, so that a sanitizer sees where each one ends. */
struct rtk_arena_block {
    struct rtk_arena_block *older;
    max_align_t data[];
};

void *rtk_arena_take(rtk_arena *arena, size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(struct rtk_arena_block)) / size)
        return NULL;

    struct rtk_arena_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    return block->data;
}

void rtk_arena_free(rtk_arena *arena)
{
    while (arena->newest) {
        struct rtk_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
