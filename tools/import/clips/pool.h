/* Memory for the set that is being made. Like the tools' other allocations, it does not fail. */
#ifndef IMPORT_CLIPS_POOL_H
#define IMPORT_CLIPS_POOL_H

#include "core/memory.h"

/* Zeroed is empty. */
struct pool {
    void **blocks;
    size_t count;
};

/* Hands a block from malloc() over to the pool, and returns it. */
static inline void *pool_adopt(struct pool *pool, void *block)
{
    *APPEND(pool->blocks, pool->count) = block;
    return block;
}

/* Zeroed. */
static inline void *pool_take(struct pool *pool, size_t count, size_t size)
{
    return pool_adopt(pool, allocate(count, size));
}

static inline void pool_free(struct pool *pool)
{
    while (pool->count > 0)
        free(pool->blocks[--pool->count]);
    free(pool->blocks);
    pool->blocks = NULL;
}

#endif
