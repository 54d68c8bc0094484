/* What the map's surface categories mean to a skater. */
#ifndef KIT_MAP_SURFACE_H
#define KIT_MAP_SURFACE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rtk_surface {
    int score;     /* of a checkpoint on it */
    bool excluded; /* to touch it is a bail, and nobody comes back on it */
    bool rough;    /* wheels hardly roll, and the skater comes back on foot */
} rtk_surface;

rtk_surface rtk_surface_of(uint8_t category);

#endif
