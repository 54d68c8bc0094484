#include "memory_map.h"

#include <stdlib.h>

/* All ones, up to the highest bit that is set. */
static uint64_t filled(uint64_t bits)
{
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

bool memory_map_take(struct memory_map *map, const struct retro_memory_map *told)
{
    memory_map_free(map);
    map->descriptors = calloc(told->num_descriptors + 1, sizeof *map->descriptors);
    for (; map->descriptors && map->count < told->num_descriptors; map->count++) {
        const struct retro_memory_descriptor *each = &told->descriptors[map->count];
        map->descriptors[map->count] = *each;
        map->last_address |= filled(each->select | (each->len ? each->start + each->len - 1 : 0));
    }
    return map->descriptors != NULL;
}

void memory_map_free(struct memory_map *map)
{
    free(map->descriptors);
    *map = (struct memory_map){0};
}

static bool claims(const struct retro_memory_descriptor *descriptor, uint64_t address)
{
    if (descriptor->select)
        return ((address ^ descriptor->start) & descriptor->select) == 0 &&
               address >= descriptor->start;
    return address - descriptor->start < descriptor->len;
}

/* As libretro.h has it: subtract the start, take out the bits that are not wired to the chip, and
 * clear high bits until the rest fits. */
static uint64_t offset_in(const struct retro_memory_descriptor *descriptor, uint64_t address)
{
    uint64_t offset = 0;
    uint64_t next = 1;
    for (uint64_t bit = 1; bit && bit <= address - descriptor->start; bit <<= 1) {
        if (descriptor->disconnect & bit)
            continue;
        offset |= (address - descriptor->start) & bit ? next : 0;
        next <<= 1;
    }

    while (descriptor->len && offset >= descriptor->len)
        offset &= filled(offset) >> 1;
    return offset;
}

const uint8_t *memory_map_find(const struct memory_map *map, uint64_t address)
{
    for (size_t i = 0; i < map->count && address <= map->last_address; i++) {
        const struct retro_memory_descriptor *descriptor = &map->descriptors[i];
        if (claims(descriptor, address))
            return descriptor->ptr ? (const uint8_t *)descriptor->ptr + descriptor->offset +
                                         offset_in(descriptor, address)
                                   : NULL;
    }
    return NULL;
}
