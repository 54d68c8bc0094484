/* How fast a line can be driven, by a healthy car on pavement. The rest is left to pace.h. */
#ifndef RACE_PROFILE_H
#define RACE_PROFILE_H

#include "circuit.h"

/* Sets each waypoint's speed and braking from the curvatures: what its bend allows, and what leaves
 * room to brake for the bends that follow. For the racing line, also each station's `apex`. */
void profile_plan(circuit *track, enum line which);

#endif
