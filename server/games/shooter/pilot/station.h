/* Where the ship must be for a weapon that it has to hit a target. */
#ifndef SHOOTER_STATION_H
#define SHOOTER_STATION_H

#include "navigator.h"

typedef struct station {
    point at;
    weapon weapon;
    int32_t cost; /* about the distance to it */
} station;

/* Whether a body is on the screen's upper part and well above the ship, so not one that has passed.
 */
bool station_is_ahead(const observation *seen, int32_t target);

/* The best station against a body that has a path. False if none can be reached. */
bool station_find(const navigator *guide, const observation *seen, const prediction *future,
                  int32_t target, station *best);

/* The X nearest to the ship's from which a forward barrel would meet a body that is ahead. */
int32_t station_nearest_lane(const observation *seen, const track *target);

#endif
