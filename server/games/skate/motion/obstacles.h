/* What a capsule of the skater is about to run into: the map, pedestrians and vehicles. */
#ifndef SKATE_MOTION_OBSTACLES_H
#define SKATE_MOTION_OBSTACLES_H

#include "motion/state.h"

#define SKATE_MOST_OBSTACLES (RTK_MOST_CONTACTS + 1)

typedef struct skate_obstacle {
    rtk_contact contact;
    float drift; /* its own speed along the normal */
    float blow;  /* how fast the capsule nears it; a vehicle's weight makes that count for more */
} skate_obstacle;

/* Finds what the capsule touches, or will within the step, and returns the count. */
int skate_find_obstacles(const skate_step *step, rtk_capsule capsule, rtk_vec3 velocity,
                         skate_obstacle obstacles[SKATE_MOST_OBSTACLES]);

/* The speed along a normal that closes a gap within the step and no sooner, or that gently opens an
 * overlap. */
float skate_allowed_speed(float gap, float time);

/* The rider's trunk, on a board. */
rtk_capsule skate_rider_shape(const skate_skater *skater);

#endif
