/* What the bodies do in a frame, once the ship and the camera have moved. */
#ifndef SHOOTER_ENEMIES_H
#define SHOOTER_ENEMIES_H

#include "world.h"

void enemies_move(world *it, int32_t camera_step);

void enemies_fire(world *it, int32_t camera_step);

/* Removes what has left the screen for good. */
void enemies_leave(world *it);

/* Puts a boss's new part where its motion has it now, so that it does not jump there later. */
void enemies_pose(const world *it, body *part, const body *parent);

#endif
