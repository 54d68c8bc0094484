/* Chooses the chart that a route is planned on: the roomiest one that has a way. */
#ifndef SHOOTER_NAVIGATOR_H
#define SHOOTER_NAVIGATOR_H

#include "prediction.h"
#include "route.h"

/* In the order of preference. */
typedef enum clearance {
    CLEARANCE_EXTRA,
    CLEARANCE_BARE,
    CLEARANCE_WALLS_ONLY, /* the others also keep out of the places that a boss never gives up */
    CLEARANCE_COUNT,
} clearance;

/* Starts zeroed. It keeps its charts from frame to frame only to save drawing them. */
typedef struct navigator {
    revision revision;
    walls walls, walls_and_bosses;
    int32_t bottom;
    point ship;
    uint64_t exits; /* where the way onward leaves the top of the charts, as columns */
    chart charts[CLEARANCE_COUNT];
    route from_ship; /* reversed: its lengths are those from the ship */
    route onward;
    route to_point;
} navigator;

/* Each frame, before the rest. */
void navigator_survey(navigator *guide, const observation *seen, const prediction *future);

/* The vertical distance that the ship must fly to a place where it can stay, or NO_WAY. */
int32_t navigator_distance(const navigator *guide, point to);

/* Whether going to a point gives up no ground on the way onward. */
bool navigator_is_on_the_way(const navigator *guide, point to);

/* Lasts until the next call. */
const route *navigator_route_to(navigator *guide, point goal);

#endif
