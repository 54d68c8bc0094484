/* On foot: walking, running out of a landing, and stepping off and on the board. */
#ifndef SKATE_MOTION_WALK_H
#define SKATE_MOTION_WALK_H

#include "motion/state.h"

/* Takes over the board's place and speed. Whoever is faster than a walk has to run it out. */
void skate_step_off(skate_skater *skater, const rtk_map *map);

/* Puts the board down under the feet. False without footing. */
bool skate_step_on(skate_skater *skater, const rtk_map *map);

/* One substep. Steps of up to 0.35 m are climbed, and slopes over 45 degrees are slid down. */
enum skate_state skate_walk(skate_skater *skater, const skate_step *step);

/* Brings the board along, at the skater's side. */
void skate_carry_board(skate_skater *skater);

#endif
