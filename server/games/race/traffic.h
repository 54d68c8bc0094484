/* What a driver does about other cars: picks a lane around them, and brakes for those in it. */
#ifndef RACE_TRAFFIC_H
#define RACE_TRAFFIC_H

#include "field.h"

#define OBSTACLE_SPEED 3.0f /* a slower car is passed over the dirt, if need be */

enum {
    MOST_NEIGHBORS = 6
};

/* Another car on the same stretch, measured along and across the center line. */
typedef struct neighbor {
    float gap; /* negative behind */
    float offset;
    float speed;
    float drift;     /* its speed to the left */
    float cornering; /* its acceleration to its left */
} neighbor;

typedef struct traffic {
    neighbor near[MOST_NEIGHBORS]; /* those alongside and behind, then those ahead, nearest first */
    int count;
} traffic;

/* How close a driver dares to follow. */
typedef struct manner {
    float rear_sight;  /* meters */
    float gap_seconds; /* on top of the gap between standing cars */
    float braking;     /* m/s², that it expects of itself and of the car ahead */
    float brake_gain;  /* for each m/s too many */
} manner;

extern const manner careful_manner, racing_manner, lunging_manner;

void traffic_observe(traffic *seen, const field *all, int id, const manner *way);

/* NULL if none is in sight. */
const neighbor *traffic_nearest(const traffic *seen, enum direction direction);

/* Whether another car is beside this one, or about to be. */
bool traffic_is_alongside(const neighbor *other, const car *self);

/* For careful driving: the offset from the center line to drive at. */
float traffic_lane(const traffic *seen, const car *self, const station *road, float favorite);

/* Stage 5: how hard to brake for the cars ahead, from 0 to 1. */
float traffic_brake(const traffic *seen, const car *self, const manner *way);

#endif
