/* Picks the rails and ramps that the pilot can expect to ride away from. */
#ifndef SKATE_PILOT_STUNT_H
#define SKATE_PILOT_STUNT_H

#include "pilot/goal.h"
#include "pilot/navigator.h"

/* Tries a few ideas, drawn at random, and may find none good. */
skate_goal skate_find_stunt(const skate_view *view, skate_departure from, rtk_random *random);

#endif
