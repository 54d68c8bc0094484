/* The board as a rigid body on four wheels: rolling, carving, flying and landing. */
#ifndef SKATE_MOTION_BOARD_H
#define SKATE_MOTION_BOARD_H

#include "motion/state.h"

#define SKATE_HALF_WHEELBASE 0.22f /* m */

/* One substep of riding or air. If the result is a bail or a run-out, the board is left with the
 * velocity that it had before the impact. */
enum skate_state skate_roll(skate_skater *skater, const skate_step *step);

/* Moves the board by its velocity and spin, but never through a triangle. Returns the speed that a
 * triangle took from it. */
float skate_move_board(skate_skater *skater, const skate_step *step);

#endif
