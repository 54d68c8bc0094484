/* The emulated machine's addresses, as far as a core tells of them. */
#ifndef LIBRETRO_MEMORY_MAP_H
#define LIBRETRO_MEMORY_MAP_H

#include <libretro.h>

/* Zeroed is empty. */
struct memory_map {
    struct retro_memory_descriptor *descriptors;
    size_t count;
    uint64_t last_address;
};

/* Replaces it with a copy of the core's. False if memory has run out. */
bool memory_map_take(struct memory_map *map, const struct retro_memory_map *told);
void memory_map_free(struct memory_map *map);

/* The byte at an address, through any mirror. NULL where there is no memory. */
const uint8_t *memory_map_find(const struct memory_map *map, uint64_t address);

#endif
