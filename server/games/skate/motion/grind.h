/* Grinding: both trucks slide along the map's authored edges. */
#ifndef SKATE_MOTION_GRIND_H
#define SKATE_MOTION_GRIND_H

#include "motion/state.h"

/* After a substep of riding or air. Returns true if the board has come down along an edge, and the
 * grind is accepted. Otherwise it notes whether the board touches an edge all the same. */
bool skate_catch_edge(skate_skater *skater, const skate_step *step);

/* One substep of a grind. It goes on over edges that join, and ends in the air. */
enum skate_state skate_grind(skate_skater *skater, const skate_step *step);

/* Leaves the edge with an upward speed, to the side that the rider leans. */
void skate_leave_edge(skate_skater *skater, float pop);

#endif
