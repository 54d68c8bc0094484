/* How the pilot looks ahead: it follows the ground along a straight line. */
#ifndef SKATE_PILOT_PROBE_H
#define SKATE_PILOT_PROBE_H

#include "crowd.h"
#include "publication.h"

enum skate_run_end {
    SKATE_RUN_CLEAR,
    SKATE_RUN_RAMP, /* the ground turns steeply upward */
    SKATE_RUN_WALL,
    SKATE_RUN_HAZARD /* a drop, or an excluded surface */
};

typedef struct skate_run {
    enum skate_run_end end;
    float length;
    rtk_vec3 last; /* the furthest good point, on the ground */
} skate_run;

/* `from` is on the ground or near it, and `direction` is a level unit vector. */
skate_run skate_probe(const rtk_map *map, rtk_vec3 from, rtk_vec3 direction, float length);

/* Whether to stop would avoid a pedestrian or a vehicle that to go on would not. */
bool skate_must_yield(const skate_crowd *crowd, uint32_t frame, const skate_publication *seen);

#endif
