/* Bodies joining and leaving the world, and the events that tell of it. */
#ifndef SHOOTER_ROSTER_H
#define SHOOTER_ROSTER_H

#include "world.h"

/* A body with a new id that stands still at a point, in pixels. It is not in the world yet. */
body roster_recruit(world *it, kind which, point at);

/* Bodies with greater ids move up a place. A world that is full takes no more. */
void roster_add(world *it, const body *newcomer);

/* Bodies with greater ids move down a place. */
void roster_remove(world *it, int32_t index, event_type why);

/* For what the level cannot be finished without: in a full world, the oldest enemies leave. */
void roster_make_room(world *it, int32_t count);

/* Removes an owner with all that it owns, and drops its coins. */
void roster_kill(world *it, uint32_t owner, event_type why);

/* The first body with a trait, or NULL. */
const body *roster_find(const world *it, enum trait trait);

void roster_report(world *it, event happened);

#endif
