/* The first revision's forecasts, kept for its traces. They come from a copy of the world and of
 * the pilot's mind that is stepped a second ahead, so they are exact. When someone else's input is
 * consumed, the copy is thrown away and run up again. */
#ifndef SKATE_PILOT_REVISION1_REHEARSAL_H
#define SKATE_PILOT_REVISION1_REHEARSAL_H

#include <retick/game.h>

#include "pilot/tour.h"
#include "world.h"

#define SKATE_FORESEEN 256 /* frames; the longest flight fits */

typedef struct skate_glimpse {
    rtk_vec3 com;
    uint8_t state;
} skate_glimpse;

/* Plain data. */
typedef struct skate_rehearsal {
    skate_input proposal;
    uint32_t proposal_frame; /* 0 before the first */
    bool overruled;          /* in the frame before the last */

    skate_world future;
    skate_tour future_tour;
    skate_glimpse foreseen[SKATE_FORESEEN]; /* by frame, as a ring, up to the future's */
} skate_rehearsal;

/* Proposes the inputs of the frame after the world's, and publishes the forecasts. */
void skate_rehearse(skate_rehearsal *rehearsal, skate_tour *tour, const skate_level *level,
                    const skate_world *world, rtk_host *host);

#endif
