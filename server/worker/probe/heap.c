#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "inventory.h"
#include "os/address_space.h"
#include "side.h"

/* Where nothing else lies: past a sanitizer's shadow, or within the smallest address space. */
#if defined(__x86_64__)
#define FIRST_ADDRESS UINT64_C(0x200000000000)
#else
#define FIRST_ADDRESS UINT64_C(0x4000000000)
#endif
#define ZONE_BYTES (UINT64_C(16) << 30)
#define MAPPING_BYTES ((size_t)16 << 20)

/* Memory that is only reserved should not all be touched. */
#define MOST_FILLED_BYTES ((size_t)64 << 20)

enum {
    ALIGNMENT = 16,
    ORDERS = 36,

    /* After each block lie at least so many bytes that are no block's; the most are filled. */
    EDGE_BYTES = 32,
    MOST_EDGE_BYTES = 256,

    /* A prime number of steps, so that no address keeps its remainder by a small number. */
    SHIFT = ALIGNMENT * 5592407,
};

/* It lies just before the memory that it tells of. */
struct block {
    union {
        size_t size;        /* that was asked for */
        struct block *next; /* once it is free */
    };
    uint16_t order; /* it has room for 2 to this power */
    uint16_t zone;
    uint32_t place; /* in the inventory, or 0 */
    uint8_t edge[ALIGNMENT];
};

struct zone {
    size_t used;
    size_t mapped;
    struct block *free[ORDERS];
};

static struct {
    atomic_flag lock;
    struct zone zones[ZONES];
    enum zone_name game_zone;
    _Atomic uint64_t allocations;
    uint8_t fill;
    uint8_t edge_fill;
    bool lists_blocks;
    enum addresses addresses;
} heap = {.lock = ATOMIC_FLAG_INIT};

static void lock(void)
{
    while (atomic_flag_test_and_set_explicit(&heap.lock, memory_order_acquire))
        sched_yield();
}

static void unlock(void)
{
    atomic_flag_clear_explicit(&heap.lock, memory_order_release);
}

void heap_set_up(const struct probe_setup *setup)
{
    heap.fill = setup->heap_fill;
    heap.edge_fill = setup->edge_fill;
    heap.lists_blocks = setup->lists_blocks;
    heap.addresses = setup->addresses;
}

void heap_use(enum zone_name zone)
{
    lock();
    heap.game_zone = zone;
    unlock();
}

uint64_t heap_allocations(void)
{
    return heap.allocations;
}

/* A zone fills from its start, or when addresses are reversed from its end. */
static struct block *carve(enum zone_name name, uint32_t order, size_t alignment)
{
    struct zone *zone = &heap.zones[name];
    bool reversed = name != ZONE_HOST && heap.addresses == ADDRESSES_REVERSED;
    size_t before = zone->used || heap.addresses != ADDRESSES_SHIFTED ? zone->used : SHIFT;
    size_t after =
        before + sizeof(struct block) + ((size_t)1 << order) + EDGE_BYTES + alignment - ALIGNMENT;
    uintptr_t start = FIRST_ADDRESS + name * ZONE_BYTES, end = start + ZONE_BYTES;

    if (after > zone->mapped) {
        size_t needed = (after + MAPPING_BYTES - 1) / MAPPING_BYTES * MAPPING_BYTES;
        if (needed > ZONE_BYTES ||
            !address_space_map_at(reversed ? end - needed : start + zone->mapped,
                                  needed - zone->mapped))
            return NULL;
        zone->mapped = needed;
    }

    zone->used = after;
    uintptr_t place = (reversed ? end - after : start + before) + sizeof(struct block);
    return (struct block *)((place + alignment - 1) / alignment * alignment) - 1;
}

static void fill(const struct block *block, void *memory, size_t size)
{
    if (block->zone != ZONE_HOST)
        memset(memory, heap.fill, size < MOST_FILLED_BYTES ? size : MOST_FILLED_BYTES);
}

static void fill_edges(struct block *block)
{
    size_t spare = ((size_t)1 << block->order) - block->size + EDGE_BYTES;
    memset(block->edge, heap.edge_fill, sizeof block->edge);
    memset((uint8_t *)(block + 1) + block->size, heap.edge_fill,
           spare < MOST_EDGE_BYTES ? spare : MOST_EDGE_BYTES);
}

static void *take(size_t size, size_t alignment, bool zeroed)
{
    uint32_t order = 0;
    while (order < ORDERS && (((size_t)1 << order) < size || ((size_t)1 << order) < ALIGNMENT))
        order++;

    heap.allocations += !in_host;
    lock();
    enum zone_name zone = in_host ? ZONE_HOST : heap.game_zone;
    bool possible = order < ORDERS && alignment < ZONE_BYTES;
    struct block *used = possible && alignment <= ALIGNMENT ? heap.zones[zone].free[order] : NULL;
    struct block *block = used;
    if (used)
        heap.zones[zone].free[order] = used->next;
    else if (possible)
        block = carve(zone, order, alignment > ALIGNMENT ? alignment : ALIGNMENT);

    uint32_t place = used ? used->place : 0;
    if (block && !used && zone != ZONE_HOST && heap.lists_blocks)
        place = inventory_new_place();
    if (place)
        inventory_set(place, block + 1, size, (void **)__builtin_frame_address(0) + 1);
    unlock();

    if (!block) {
        errno = ENOMEM;
        return NULL;
    }
    *block = (struct block){.size = size, .order = order, .zone = zone, .place = place};
    if (zeroed && used)
        memset(block + 1, 0, size);
    else if (!zeroed && (used || heap.fill))
        fill(block, block + 1, size);
    fill_edges(block);
    return block + 1;
}

/* NULL for memory that is not ours, such as a sanitizer's strdup() gives. */
static struct block *block_of(void *memory)
{
    bool ours = (uintptr_t)memory - FIRST_ADDRESS < ZONES * ZONE_BYTES;
    return ours ? (struct block *)memory - 1 : NULL;
}

/* The C library's headers name these parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN void free(void *memory)
{
    struct block *block = block_of(memory);
    if (!block)
        return;

    fill(block, memory, block->size);
    lock();
    if (block->place)
        inventory_set(block->place, NULL, 0, NULL);
    block->next = heap.zones[block->zone].free[block->order];
    heap.zones[block->zone].free[block->order] = block;
    unlock();
}

STAND_IN void *malloc(size_t size)
{
    return take(size, ALIGNMENT, false);
}

static size_t product(size_t count, size_t size)
{
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

STAND_IN void *calloc(size_t count, size_t size)
{
    return take(product(count, size), ALIGNMENT, true);
}

static void *resize(void *memory, size_t size)
{
    struct block *block = block_of(memory);
    if (block && size <= (size_t)1 << block->order) {
        if (size > block->size)
            fill(block, (uint8_t *)memory + block->size, size - block->size);
        block->size = size;
        fill_edges(block);
        lock();
        if (block->place)
            inventory_set(block->place, memory, size, NULL);
        unlock();
        return memory;
    }

    void *moved = take(size, ALIGNMENT, false);
    if (moved && block) {
        memcpy(moved, memory, block->size);
        free(memory);
    }
    return moved;
}

STAND_IN void *realloc(void *memory, size_t size)
{
    return resize(memory, size);
}

STAND_IN void *reallocarray(void *memory, size_t count, size_t size)
{
    return resize(memory, product(count, size));
}

STAND_IN void *aligned_alloc(size_t alignment, size_t size)
{
    return take(size, alignment, false);
}

STAND_IN void *memalign(size_t alignment, size_t size)
{
    return take(size, alignment, false);
}

STAND_IN void *valloc(size_t size)
{
    return take(size, (size_t)getpagesize(), false);
}

STAND_IN int posix_memalign(void **memory, size_t alignment, size_t size)
{
    *memory = take(size, alignment, false);
    return *memory ? 0 : ENOMEM;
}

STAND_IN size_t malloc_usable_size(void *memory)
{
    const struct block *block = block_of(memory);
    return block ? block->size : 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
