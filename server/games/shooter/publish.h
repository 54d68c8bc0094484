/* Turning the world and the pilot's thoughts into rows. */
#ifndef SHOOTER_PUBLISH_H
#define SHOOTER_PUBLISH_H

#include "pilot/pilot.h"
#include "world/world.h"

#include <retick/game.h>

void publish_scenery(rtk_host *host, const level *plan);

/* The ship, its bolts, the bodies and the last frame's events. */
void publish_world(rtk_host *host, const world *it);

/* The controls, and the reasons for them. */
void publish_decision(rtk_host *host, const decision *made, const prediction *future);

void publish_forecasts(rtk_host *host, const prediction *future);

#endif
