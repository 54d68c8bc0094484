/* The pilot's mind: from what it sees of a frame, the inputs for the next. */
#ifndef SKATE_PILOT_TOUR_H
#define SKATE_PILOT_TOUR_H

#include "input.h"
#include "level.h"
#include "pilot/goal.h"
#include "publication.h"

/* Plain data. Times are in frames. */
typedef struct skate_tour {
    rtk_random random;
    skate_goal goal;
    uint32_t failures; /* to find a goal */
    uint32_t patience; /* with the present one */
    uint32_t coast;
    uint32_t ollie_left;
    uint32_t until_ollie;
    uint32_t until_bail;
    uint32_t until_look;
    bool has_room; /* for a stunt */
    bool yielding;
    bool blocked; /* when it last looked ahead */

    rtk_vec3 anchor;
    uint32_t near_anchor; /* too long there means trapped */
} skate_tour;

void skate_tour_begin(skate_tour *tour, uint64_t seed);

/* Depends on its arguments alone, so a copy of the mind decides the same. */
skate_input skate_tour_decide(skate_tour *tour, const skate_level *level, uint32_t frame,
                              const skate_publication *seen);

#endif
