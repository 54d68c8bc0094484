/* The map as a viewer draws it, in a bounded number of rows. */
#ifndef SKATE_SCENERY_H
#define SKATE_SCENERY_H

#include <retick/game.h>

#include "map/map.h"

/* Publishes `scenery` and `edge`. A map with too many triangles is coarsened until it fits.
 * False if memory ran out. */
bool skate_publish_scenery(rtk_host *host, const rtk_map *map);

#endif
