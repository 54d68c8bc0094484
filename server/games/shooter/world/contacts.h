/* What comes of hulls that overlap. */
#ifndef SHOOTER_CONTACTS_H
#define SHOOTER_CONTACTS_H

#include "world.h"

/* A bolt is spent on the first body that stops it, so it wounds once however many it overlaps. */
void contacts_of_bolts(world *it);

/* Damage and pickups. */
void contacts_of_ship(world *it);

/* Serves an order, if the ship touches a shop. True if the ship takes its leave. */
bool contacts_at_shop(world *it, order wish);

#endif
