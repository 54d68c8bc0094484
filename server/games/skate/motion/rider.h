/* What the rider does to the board: leaning, pushing, braking, popping it, and keeping it level. */
#ifndef SKATE_MOTION_RIDER_H
#define SKATE_MOTION_RIDER_H

#include "motion/state.h"

#define SKATE_FULL_WIND_UP 18  /* frames */
#define SKATE_WEAKEST_POP 3.0f /* m/s */
#define SKATE_STRONGEST_POP 4.2f

/* Once a frame. Follows the controls with lean and crouch, and returns the speed of the pop if the
 * ollie comes now, or else 0. */
float skate_shift_weight(skate_skater *skater, skate_controls controls);

/* How fast the lean turns a board that rolls at this speed, in rad/s. */
float skate_turn_rate(float lean, float speed);

/* Pushing, braking and rolling resistance, for a board with weight on its wheels. */
void skate_propel(skate_skater *skater, const skate_step *step);

/* As an ollie leaves the ground: the nose comes up, and skate_balance() then levels it. */
void skate_kick_tail(skate_skater *skater);

/* The rider is square to the deck, but stays upright while an ollie pitches it. `deck` is the
 * board's rotation, with either end first. */
rtk_quat skate_rider_rotation(const skate_skater *skater, rtk_quat deck);

/* Turns the deck's top toward aim_up, as far as a rider can in one step. */
void skate_balance(skate_skater *skater, const skate_step *step);

/* Once, as the wheels leave the ground. */
void skate_take_off(skate_skater *skater);

/* In the air: picks aim_up for the coming landing, balances, and spins as steered. */
void skate_fly(skate_skater *skater, const skate_step *step);

#endif
