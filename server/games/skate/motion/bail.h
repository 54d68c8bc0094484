/* A bail: the ragdoll and the loose board tumble through the wipeout and the countdown. */
#ifndef SKATE_MOTION_BAIL_H
#define SKATE_MOTION_BAIL_H

#include "motion/state.h"

#define SKATE_SHORTEST_WIPEOUT 45 /* frames, unless the rules ask for less */

/* The bodies of figure.h with their joints, and the board after them. */
rtk_ragdoll skate_build_ragdoll(const skate_rules *rules);

/* Puts the ragdoll where the skater is, moving as the skater does. Call it before the state
 * changes, and after the mishap is set. */
void skate_begin_bail(skate_skater *skater, const skate_level *level);

/* One frame. Returns false, having moved nothing, once the countdown has ended. */
bool skate_tumble(skate_skater *skater, const skate_level *level);

/* The ragdoll's center of mass, and its velocity. */
rtk_body skate_ragdoll_center(const skate_skater *skater);

#endif
