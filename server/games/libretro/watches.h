/* The addresses that the user has named, as one row. */
#ifndef LIBRETRO_WATCHES_H
#define LIBRETRO_WATCHES_H

#include "list.h"
#include "ram.h"

/* Zeroed is empty. */
struct watches {
    struct list list;
    uint64_t addresses[MOST_ENTRIES];
    bool is_big_endian[MOST_ENTRIES];
    rtk_field fields[MOST_ENTRIES];
    uint8_t row[MOST_ENTRIES][sizeof(uint32_t)];
};

/* From the setting. Free them whether this succeeds or not. */
bool watches_parse(struct watches *watches, const char *text, rtk_refusal *refusal);
void watches_free(struct watches *watches);

/* Refuses an address at which there is no memory. */
bool watches_check(const struct watches *watches, const struct ram *ram, rtk_refusal *refusal);

/* Brings the row up to date, once the RAM's is. */
void watches_read(struct watches *watches, const struct ram *ram);

#endif
