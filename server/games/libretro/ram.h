/* The emulated machine's RAM as one row. */
#ifndef LIBRETRO_RAM_H
#define LIBRETRO_RAM_H

#include <retick/game.h>

#include "core.h"
#include "memory_map.h"

enum {
    MOST_REGIONS = 16,
    MOST_RAM_BYTES = 16 << 20,
};

/* In the order of the setting's labels. */
#define RAM_SOURCE_LABELS "system|map|state"
enum ram_source {
    RAM_SYSTEM, /* or where the core shows none, what its map calls so */
    RAM_MAP,    /* all that can be written */
    RAM_STATE,
};

/* Zeroed is empty. */
struct ram {
    struct memory_map map; /* the core may tell of it while it loads a ROM, or later */

    struct region {
        char name[sizeof "at_0123456789abcdef"];
        const uint8_t *mapped; /* NULL for the system RAM and the state, which are asked for anew */
        uint64_t address;
        uint32_t size;
    } regions[MOST_REGIONS];
    rtk_field fields[MOST_REGIONS]; /* one for each region */
    uint32_t region_count;
    bool is_state;

    uint8_t *row; /* the regions, one after another */
    uint32_t size;
    size_t room; /* a state may outgrow the row */
};

/* Once the ROM is loaded. It may find no region. Close it in any case. */
bool ram_open(struct ram *ram, const struct core *core, enum ram_source source,
              rtk_refusal *refusal);
void ram_close(struct ram *ram);

/* Brings the row up to date. */
void ram_read(struct ram *ram, const struct core *core);

/* The byte at an address in a region, or else in the core's map. NULL if it is in neither. */
const uint8_t *ram_find(const struct ram *ram, uint64_t address);

#endif
