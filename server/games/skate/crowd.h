/* Pedestrians and vehicles. Each goes to and fro on a straight route and yields to nobody, so where
 * it is follows from the frame's number alone. */
#ifndef SKATE_CROWD_H
#define SKATE_CROWD_H

#include "map/map.h"
#include "physics/body.h"

#define SKATE_MOST_PEDESTRIANS 32
#define SKATE_MOST_VEHICLES 8
#define SKATE_ROUTE_POINTS 17

typedef struct skate_route {
    bool vehicle;
    rtk_vec3 points[SKATE_ROUTE_POINTS]; /* on the ground, a stride apart */
    uint32_t strides;
    uint32_t stride_frames;
    uint32_t phase; /* in frames */
    rtk_quat facing;
    rtk_box swept; /* holds the figure wherever it is */
} skate_route;

/* The pedestrians come first. */
typedef struct skate_crowd {
    skate_route routes[SKATE_MOST_PEDESTRIANS + SKATE_MOST_VEHICLES];
    int count;
} skate_crowd;

/* Routes begin at the locations whose names begin with `pedestrian` or `vehicle`; the rest are
 * drawn by the seed, clear of the start. A map without room gets fewer than were asked for. */
void skate_crowd_plan(skate_crowd *crowd, const rtk_map *map, int pedestrians, int vehicles,
                      uint64_t seed);

/* Its frame is on the ground beneath it. */
rtk_body skate_route_body(const skate_route *route, uint32_t frame);
rtk_capsule skate_route_shape(const skate_route *route, rtk_transform at);

#endif
