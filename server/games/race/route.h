/* Stages 2 and 3 of a careful driver: following the center line, well within the tires' grip. */
#ifndef RACE_ROUTE_H
#define RACE_ROUTE_H

#include "field.h"

/* Sets each station's planned speed: what its bend allows, and what leaves room to brake for the
 * bends that follow. The plan is for a healthy car on pavement; the rest is left to pace.h. */
void route_plan(circuit *track);

/* The planned speed a moment ahead of the car. */
float route_speed(const circuit *track, const car *self);

/* Steers for a lane, which is an offset from the center line, and works the pedals for a speed. */
controls route_follow(const circuit *track, const car *self, float lane, float speed);

/* Backs away from whatever is in front, turning the nose toward the lane. */
controls route_back_out(const car *self, float lane);

/* Stage 3: eases off as the rear slides, and takes `speed` down as the tires wear. */
controls route_ease_for_grip(controls command, const car *self, float speed);

#endif
