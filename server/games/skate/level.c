#include "level.h"

#include <stdio.h>

#include "map/file.h"
#include "motion/bail.h"
#include "park.h"

static bool open_map(rtk_map *map, rtk_host *host, rtk_refusal *refusal)
{
    size_t size;
    const void *file = host->file(host, "map", &size);
    if (file)
        return rtk_map_read(map, file, size, refusal);
    return skate_build_park(map) || rtk_refuse(refusal, "not enough memory for the park");
}

bool skate_level_open(skate_level *level, rtk_host *host)
{
    rtk_refusal refusal;
    if (!open_map(&level->map, host, &refusal)) {
        char message[sizeof "map: " + sizeof refusal.reason];
        snprintf(message, sizeof message, "map: %s", refusal.reason);
        host->fail(host, message);
        return false;
    }

    level->rules = skate_read_rules(host);
    level->ragdoll = skate_build_ragdoll(&level->rules);
    int pedestrians = rtk_to_int(host->number(host, "pedestrians"));
    int vehicles = rtk_to_int(host->number(host, "vehicles"));
    skate_crowd_plan(&level->crowd, &level->map, pedestrians, vehicles, host->seed);
    return true;
}

void skate_level_close(skate_level *level)
{
    rtk_map_free(&level->map);
}
