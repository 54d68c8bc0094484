/* The way to a goal from every span of a chart, so that a maneuver can rejoin it anywhere. */
#ifndef SHOOTER_ROUTE_H
#define SHOOTER_ROUTE_H

#include "chart.h"
#include "terrain.h"

enum {
    NO_WAY = -1,
    CRUISE_LINE = 128, /* the screen Y at which the ship travels, with room on all sides */
};

/* What to do in one span. */
typedef struct leg {
    int32_t length;      /* the vertical distance still to go, or NO_WAY */
    int32_t direction;   /* -1 up, 1 down, 0 in the goal's own span */
    int32_t left, right; /* between these the way is straight up or down, as far as the next bend */
    int32_t lane;        /* the best X between them */
} leg;

typedef struct route {
    const chart *map; /* must outlive it */
    bool onward;      /* to the top of the chart, and not to a point */
    point goal;
    leg legs[MAX_SPANS];
} route;

/* To those spans of the chart's top row that hold one of some columns of the terrain. */
void route_onward(route *way, const chart *map, uint64_t exits);

/* The goal may be a little off the chart, as near a wall. */
void route_to(route *way, const chart *map, point goal);

/* The leg for a point that is on the chart or near it, or NULL if there is no way from there. */
const leg *route_leg(const route *way, point from);

/* Across first and then along, where a diagonal would meet a wall. With no way, it backs out. */
stick route_steer(const route *way, flight from);

/* -1, 0 or 1, along one axis. Within ARRIVAL, the ship has arrived. */
static inline int32_t steer_toward(int32_t from, int32_t to)
{
    return (to > from + ARRIVAL) - (to < from - ARRIVAL);
}

#endif
