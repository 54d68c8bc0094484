/* The first revision's tour, kept for its traces: from goal to goal in straight lines. */
#ifndef SKATE_PILOT_REVISION1_ROAM_H
#define SKATE_PILOT_REVISION1_ROAM_H

#include "pilot/tour.h"

/* Depends on its arguments alone, so a copy of the mind decides the same. */
skate_input skate_roam(skate_tour *tour, const skate_level *level, uint32_t frame,
                       const skate_publication *seen);

#endif
