/* The emulated machine's RAM as one row, and the addresses in it that the user has named. */
#ifndef LIBRETRO_RAM_H
#define LIBRETRO_RAM_H

#include <retick/game.h>

#include "core.h"
#include "list.h"

enum {
    MOST_REGIONS = 16,
    MOST_RAM_BYTES = 16 << 20,
};

/* Zeroed is empty. */
struct ram {
    struct region {
        char name[sizeof "at_0123456789abcdef"];
        const uint8_t *mapped; /* NULL for the core's system RAM, which is asked for anew */
        uint64_t address;
        uint32_t size;
    } regions[MOST_REGIONS];
    rtk_field fields[MOST_REGIONS]; /* one for each region */
    uint32_t region_count;

    uint8_t *row; /* the regions, one after another */
    uint32_t size;

    /* Fields of that same row. */
    struct list watches;
    rtk_field watch_fields[MOST_ENTRIES];
};

/* The core may tell of its memory map while it loads a ROM. */
void ram_take_map(struct ram *ram, const struct retro_memory_map *map);

/* Once the ROM is loaded. It takes the core's system RAM, or else the map's. `watch` is the
 * setting.
 */
bool ram_open(struct ram *ram, const struct core *core, const char *watch, rtk_refusal *refusal);
void ram_close(struct ram *ram);

/* Brings the row up to date. */
void ram_read(struct ram *ram, const struct core *core);

#endif
