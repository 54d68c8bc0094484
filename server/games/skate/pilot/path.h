/* The way that the pilot means to go, and how fast. */
#ifndef SKATE_PILOT_PATH_H
#define SKATE_PILOT_PATH_H

#include <stdint.h>

#include "math/vector.h"

#define SKATE_MOST_WAYPOINTS 96

enum skate_going {
    SKATE_ON_FOOT_ONLY = 1, /* steep, rough, stepped, or right beside such a place */
    SKATE_NARROW,
    SKATE_OPEN
};

typedef struct skate_waypoint {
    rtk_vec3 position; /* on the ground, 0.5 to 0.7 m from the one before */
    float pace;        /* m/s; slow enough to brake for what follows */
    uint8_t going;
    uint8_t in_lane; /* of a vehicle */
} skate_waypoint;

/* Plain data. */
typedef struct skate_path {
    skate_waypoint points[SKATE_MOST_WAYPOINTS];
    uint32_t count;
    uint32_t next; /* the first that has not been reached */
} skate_path;

static inline uint32_t skate_path_left(const skate_path *path)
{
    return path->count - path->next;
}

/* Counted from the next, in a path that has some left. Past its end, it is the last. */
static inline const skate_waypoint *skate_path_ahead(const skate_path *path, uint32_t ahead)
{
    return &path->points[ahead < skate_path_left(path) ? path->next + ahead : path->count - 1];
}

static inline float skate_level_distance(rtk_vec3 a, rtk_vec3 b)
{
    return rtk_length(rtk_horizontal(rtk_sub(a, b)));
}

/* In m/s, on a straight line. */
float skate_pace_of(enum skate_going going);

/* Makes room by dropping what has been passed. */
void skate_path_shed(skate_path *path);

/* Once points have been added. */
void skate_path_set_paces(skate_path *path);

/* Passes the waypoints that a skater has reached. False if there was none. */
bool skate_path_advance(skate_path *path, rtk_vec3 position);

/* What to steer for: the furthest waypoint within `reach` that cuts no corner by much. */
rtk_vec3 skate_path_aim(const skate_path *path, rtk_vec3 position, float reach);

/* How many waypoints in a row, from the next, can be ridden; `most` if that many can. */
uint32_t skate_path_rideable(const skate_path *path, uint32_t most);

#endif
