/* Pushing comes in strokes: the foot reaches ahead, drives against the ground, and swings back. */
#ifndef SKATE_MOTION_PUSH_H
#define SKATE_MOTION_PUSH_H

#include "motion/state.h"

#define SKATE_MEAN_PUSH 3.5f     /* m/s^2 over a whole stroke, from a standstill */
#define SKATE_FASTEST_PUSH 10.0f /* m/s, at which the foot no longer keeps up with the ground */

/* Once a frame: begins a stroke, goes on with it, or breaks it off. */
void skate_follow_stroke(skate_skater *skater, skate_controls controls);

/* Between 0 and 1, or 0 if there is no stroke. */
float skate_stroke_phase(const skate_skater *skater);

/* How hard the foot drives just now, as a multiple of SKATE_MEAN_PUSH. */
float skate_thrust(const skate_skater *skater, const skate_step *step);

#endif
