#include "map/surface.h"

#include "map/map.h"

static const rtk_surface surfaces[RTK_MAP_CATEGORIES] = {
    [1] = {.score = 100},      [2] = {.score = 100},      [3] = {.score = 50},
    [4] = {.score = 50},       [11] = {.score = 20},      [8] = {.rough = true},
    [5] = {.excluded = true},  [6] = {.excluded = true},  [9] = {.excluded = true},
    [12] = {.excluded = true}, [13] = {.excluded = true},
};

rtk_surface rtk_surface_of(uint8_t category)
{
    return surfaces[category % RTK_MAP_CATEGORIES];
}
