/* How the stick moves the ship, and the ship the camera. */
#ifndef SHOOTER_FLIGHT_H
#define SHOOTER_FLIGHT_H

#include "walls.h"

enum {
    SHIP_HALF = 10,
    SHIP_SPEED = 3,
    TOP_EDGE = SHIP_HALF, /* the ship's least and greatest Y on the screen */
    BOTTOM_EDGE = SCREEN_HEIGHT - SHIP_HALF,
    FOLLOW_LINE = 160, /* in an arena the camera advances while the ship is above this */
    CAMERA_ADVANCE = 1,
    CAMERA_RETREAT = 2,
};

/* Each is -1, 0 or 1. */
typedef struct stick {
    int32_t x, y;
} stick;

typedef struct flight {
    point at;       /* the ship, in the world */
    int32_t scroll; /* the world's Y at the top of the screen */
} flight;

/* What the camera may do for now. Outside an arena it drifts ahead, and carries the ship along. */
typedef struct camera_limits {
    int32_t least_scroll, most_scroll;
    bool arena;
} camera_limits;

static inline box ship_hull(point at)
{
    return box_around(at, (point){SHIP_HALF, SHIP_HALF});
}

/* One frame. The camera never leaves the ship behind: it waits for one that a wall holds back, and
 * retreats before one that pushes down at the bottom edge. */
flight fly(flight from, stick held, const walls *around, camera_limits limits);

#endif
