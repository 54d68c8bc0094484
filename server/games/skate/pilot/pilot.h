/* The autopilot, and its forecasts.
 *
 * It keeps a copy of the world and of its own mind a second ahead, and steps them once a frame. So
 * its forecasts are exact through bails and teleports, at the cost of running the physics twice.
 * When someone else's input is consumed, the copy is thrown away and run up again. */
#ifndef SKATE_PILOT_PILOT_H
#define SKATE_PILOT_PILOT_H

#include <retick/game.h>

#include "pilot/tour.h"
#include "world.h"

#define SKATE_FORESEEN 256 /* frames; the longest flight fits */

typedef struct skate_glimpse {
    rtk_vec3 com;
    uint8_t state;
} skate_glimpse;

/* Plain data. */
typedef struct skate_pilot {
    skate_tour tour;
    skate_input proposal;
    uint32_t proposal_frame; /* 0 before the first */
    bool overruled;          /* in the frame before the last */

    skate_world future;
    skate_tour future_tour;
    skate_glimpse foreseen[SKATE_FORESEEN]; /* by frame, as a ring, up to the future's */
} skate_pilot;

void skate_pilot_begin(skate_pilot *pilot, uint64_t seed);

/* Proposes the inputs of the frame after the world's, and publishes the forecasts. */
void skate_pilot_drive(skate_pilot *pilot, const skate_level *level, const skate_world *world,
                       rtk_host *host);

#endif
