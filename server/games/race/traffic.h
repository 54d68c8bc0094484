/* What a driver does about other cars: picks a lane around them, and brakes for those in it. */
#ifndef RACE_TRAFFIC_H
#define RACE_TRAFFIC_H

#include "field.h"

enum {
    MOST_NEIGHBORS = 6
};

/* Another car on the same stretch, measured along and across the center line. */
typedef struct neighbor {
    float gap; /* negative behind */
    float offset;
    float speed;
    float drift; /* its speed to the left */
} neighbor;

typedef struct traffic {
    neighbor near[MOST_NEIGHBORS]; /* those alongside and behind, then those ahead, nearest first */
    int count;
} traffic;

void traffic_observe(traffic *seen, const field *all, int id);

/* The offset from the center line to drive at. */
float traffic_lane(const traffic *seen, const car *self, const station *road, float favorite);

/* Stage 5: how hard to brake for the cars ahead, from 0 to 1. */
float traffic_brake(const traffic *seen, const car *self);

#endif
