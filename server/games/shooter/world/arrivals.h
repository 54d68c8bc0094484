/* What the level sends in as the camera advances: fixtures, waves and bosses. All of it begins off
 * the screen, where it cannot touch the ship. */
#ifndef SHOOTER_ARRIVALS_H
#define SHOOTER_ARRIVALS_H

#include "world.h"

/* Passes over whatever lies behind the place where a game begins. */
void arrivals_skip(world *it);

void arrivals_step(world *it);

#endif
