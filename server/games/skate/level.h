/* All that stays the same through a session. */
#ifndef SKATE_LEVEL_H
#define SKATE_LEVEL_H

#include "crowd.h"
#include "map/map.h"
#include "physics/ragdoll.h"
#include "rules.h"

typedef struct skate_level {
    rtk_map map;
    skate_rules rules;
    skate_crowd crowd;
    rtk_ragdoll ragdoll;
} skate_level;

/* Makes the level that the settings ask for. False after host->fail(), with nothing to close. */
bool skate_level_open(skate_level *level, rtk_host *host);
void skate_level_close(skate_level *level);

#endif
