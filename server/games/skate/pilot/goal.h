/* Where the pilot goes next. */
#ifndef SKATE_PILOT_GOAL_H
#define SKATE_PILOT_GOAL_H

#include <retick/random.h>

#include "map/map.h"

#define SKATE_PICKY_TRIES 10 /* spent on rails and ramps, before a plain cruise will do */

enum skate_goal_kind {
    SKATE_NO_GOAL,
    SKATE_CRUISE,
    SKATE_HIT_RAMP,
    SKATE_REACH_RUN_UP, /* of a rail; then */
    SKATE_HIT_RAIL,
    SKATE_GOAL_KINDS
};

typedef struct skate_goal {
    uint8_t kind;
    rtk_vec3 target;
    rtk_vec3 rail;    /* the point of it to come down on; the run-up starts at `target` */
    rtk_segment edge; /* that it is on, the way that it will be ground */
    float speed;      /* onto a ramp */
} skate_goal;

/* Tries one idea, drawn at random, and may find it no good. The more `failures` there have been,
 * the less it asks for. */
skate_goal skate_find_goal(const rtk_map *map, rtk_vec3 position, float heading, uint32_t failures,
                           rtk_random *random);

#endif
