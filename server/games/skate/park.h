/* The built-in park. docs/skate.md lists its locations. */
#ifndef SKATE_PARK_H
#define SKATE_PARK_H

#include "map/map.h"

/* False if memory ran out, with nothing to free. */
bool skate_build_park(rtk_map *map);

#endif
