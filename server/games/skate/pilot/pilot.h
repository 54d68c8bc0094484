/* The autopilot, and its forecasts. */
#ifndef SKATE_PILOT_PILOT_H
#define SKATE_PILOT_PILOT_H

#include "pilot/revision1/rehearsal.h"

/* Plain data. */
typedef struct skate_pilot {
    skate_tour tour;
    union {
        skate_navigator navigator;
        skate_rehearsal rehearsal; /* in the first revision */
    };
} skate_pilot;

void skate_pilot_begin(skate_pilot *pilot, uint64_t seed);

/* Proposes the inputs of the frame after the world's, and publishes the forecasts. */
void skate_pilot_drive(skate_pilot *pilot, skate_planner *planner, const skate_level *level,
                       const skate_world *world, rtk_host *host);

#endif
