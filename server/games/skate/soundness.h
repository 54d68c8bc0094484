/* Checks of a snapshot that is being loaded: every index, label and flag must be one that the game
 * can work with. */
#ifndef SKATE_SOUNDNESS_H
#define SKATE_SOUNDNESS_H

#include "pilot/pilot.h"
#include "world.h"

bool skate_world_is_sound(const skate_world *world, const skate_level *level);
bool skate_pilot_is_sound(const skate_pilot *pilot, const skate_level *level);

#endif
