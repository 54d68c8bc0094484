/* Memory for many small parts that are all freed together. */
#ifndef KIT_ANIMATION_ARENA_H
#define KIT_ANIMATION_ARENA_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct rtk_arena {
    struct rtk_arena_block *newest;
} rtk_arena;

/* Zeroed room for an array. NULL only when memory has run out: an empty array has an address. */
void *rtk_arena_take(rtk_arena *arena, size_t count, size_t size);

void rtk_arena_free(rtk_arena *arena);

#endif
