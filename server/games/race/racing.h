/* Stages 2 and 3 of the driver at racing speed: holding a line at the limit of the tires. */
#ifndef RACE_RACING_H
#define RACE_RACING_H

#include "tactics.h"

/* What a driver asks of the car in this frame. */
typedef struct demand {
    float speed;     /* planned for where it is */
    float braking;   /* m/s², by which the plan falls from there */
    float cornering; /* m/s², to the left */
} demand;

/* To follow a lane of line.h at a share of its planned speed, and leave room for cars alongside. */
demand racing_demand(const situation *now, intention wish, float lane, float boldness);

controls racing_follow(const car *self, demand wish);

/* Stage 3: eases off as the bend takes the tires' grip or the rear slides, and takes the speed down
 * as they wear. */
controls racing_ease_for_grip(controls command, const car *self, demand wish);

#endif
