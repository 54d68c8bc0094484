/* The pilot's mind: from what it sees of a frame, the inputs for the next. */
#ifndef SKATE_PILOT_TOUR_H
#define SKATE_PILOT_TOUR_H

#include "pilot/goal.h"
#include "pilot/navigator.h"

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
    uint32_t until_stunt;
    uint32_t until_leaving; /* by a teleport to the start; 0 if it means to stay */
    bool in_stunt;
    bool has_room; /* for a stunt */
    bool yielding;
    bool blocked; /* when it last looked ahead */

    rtk_vec3 anchor;
    uint32_t near_anchor; /* too long there means trapped */
} skate_tour;

void skate_tour_begin(skate_tour *tour, uint64_t seed);

/* Follows the navigator's paths, with ollies on the way and stunts between them. */
skate_input skate_tour_decide(skate_tour *tour, skate_navigator *navigator, const skate_view *view);

/* What it knows of its own next frames. */
bool skate_keeps_to_path(const skate_tour *tour, const skate_navigator *navigator, uint32_t frames);
bool skate_may_jump(const skate_tour *tour, uint32_t frames);

#endif
