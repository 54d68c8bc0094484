/* All that the pilot sees of the game: the level's map, and a copy of what is near the ship, as of
 * the last frame.
 *
 * It holds no random state, no boss's clock, no wave that is still to come, and no way back to the
 * world. The pilot is compiled against this folder alone, whose functions are all pure. */
#ifndef SHOOTER_OBSERVATION_H
#define SHOOTER_OBSERVATION_H

#include "body.h"
#include "revision.h"
#include "ship.h"
#include "terrain.h"

enum {
    SIGHT = 128,       /* how far the walls are known past the furthest that the screen has been */
    MAX_RETREAT = 384, /* how far the camera goes back from there */
};

_Static_assert(TILE + SIGHT + MAX_RETREAT + SCREEN_HEIGHT <= WALL_ROWS * TILE,
               "one stretch of walls holds every place that the ship can reach");

typedef struct observation {
    revision revision;
    ship ship;
    camera_limits camera;
    walls walls;
    const terrain *terrain; /* the map of the whole level: its walls, and nothing in it */
    const tape *tapes;      /* that the bodies' scripts name */
    int32_t body_count;
    body bodies[MAX_BODIES]; /* in the order of their ids */
} observation;

#endif
