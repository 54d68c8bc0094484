#include "crowd.h"

#include <retick/random.h>
#include <string.h>

#include "map/surface.h"
#include "publication.h"

#define CROWD_STREAM 1
#define TRIES 200
#define SEARCH_RADIUS 30.0f /* m around the start */
#define START_CLEARANCE 5.0f
#define LARGEST_STEP 0.25f /* m up or down in a stride */
#define LEVEL_ENOUGH 0.95f

typedef struct figure {
    const char *prefix;
    rtk_capsule shape;
    float stride;
    uint32_t stride_frames;
    uint32_t fewest_strides; /* of a route that is drawn; one that is authored needs only one */
} figure;

static const figure pedestrian = {"pedestrian", {{{0, 0.4f, 0}, {0, 1.5f, 0}}, 0.25f}, 0.6f, 36, 4};
static const figure vehicle = {
    "vehicle", {{{0, 0.8f, -0.8f}, {0, 0.8f, 0.8f}}, 0.65f}, 1.5f, 30, 12};

static const figure *figure_of(const skate_route *route)
{
    return route->vehicle ? &vehicle : &pedestrian;
}

rtk_capsule skate_route_shape(const skate_route *route, rtk_transform at)
{
    rtk_capsule shape = figure_of(route)->shape;
    shape.axis = (rtk_segment){rtk_to_world(at, shape.axis.from), rtk_to_world(at, shape.axis.to)};
    return shape;
}

rtk_body skate_route_body(const skate_route *route, uint32_t frame)
{
    uint32_t one_way = route->strides * route->stride_frames;
    uint32_t clock = (frame + route->phase) % (2 * one_way);
    bool returning = clock >= one_way;
    uint32_t progress = returning ? 2 * one_way - 1 - clock : clock;

    const rtk_vec3 *stride = &route->points[progress / route->stride_frames];
    rtk_vec3 each_frame = rtk_scale(rtk_sub(stride[1], stride[0]), 1 / (float)route->stride_frames);
    float frames = (float)(progress % route->stride_frames + returning);
    return (rtk_body){
        .frame = {rtk_add_scaled(stride[0], each_frame, frames),
                  returning ? rtk_quat_turn_around(route->facing) : route->facing},
        .velocity = rtk_scale(each_frame, returning ? -SKATE_FRAME_RATE : SKATE_FRAME_RATE),
    };
}

/* Adds the point if the figure can stand there. */
static bool extend(skate_route *route, uint32_t index, const rtk_map *map, rtk_vec3 near)
{
    rtk_mesh world = rtk_mesh_for(&map->world, RTK_GROUP_CROWD);
    rtk_hit ground;
    if (!rtk_mesh_cast_down(&world, rtk_raise(near, LARGEST_STEP), 2 * LARGEST_STEP, &ground) ||
        ground.normal.y < LEVEL_ENOUGH || rtk_surface_of(ground.category).excluded)
        return false;

    rtk_capsule shape = skate_route_shape(route, (rtk_transform){ground.point, route->facing});
    rtk_hit wall;
    if (!rtk_mesh_is_clear(&world, shape))
        return false;
    if (index > 0 && rtk_mesh_cast(&world, rtk_raise(route->points[index - 1], LARGEST_STEP),
                                   rtk_raise(ground.point, LARGEST_STEP), &wall))
        return false;

    route->points[index] = ground.point;
    route->strides = index;
    route->swept =
        rtk_box_join(route->swept, rtk_box_grow(rtk_segment_box(shape.axis), shape.radius));
    return true;
}

static bool lay_route(skate_route *route, const rtk_map *map, rtk_vec3 from, float heading)
{
    const figure *kind = figure_of(route);
    route->strides = 0;
    route->stride_frames = kind->stride_frames;
    route->facing = rtk_quat_heading(heading);
    route->swept = RTK_EMPTY_BOX;

    rtk_vec3 next = from;
    for (uint32_t i = 0; i < SKATE_ROUTE_POINTS && extend(route, i, map, next); i++)
        next = rtk_add_scaled(route->points[i], rtk_heading_forward(heading), kind->stride);
    return route->strides > 0;
}

static bool draw_route(skate_route *route, const rtk_map *map, rtk_random *random)
{
    rtk_vec3 start = map->start.position;
    float bearing = rtk_random_between(random, -RTK_PI_F, RTK_PI_F);
    float distance = rtk_random_between(random, START_CLEARANCE, SEARCH_RADIUS);
    float heading = rtk_random_between(random, -RTK_PI_F, RTK_PI_F);
    rtk_vec3 above = rtk_raise(rtk_add_scaled(start, rtk_heading_forward(bearing), distance), 2);

    rtk_mesh world = rtk_mesh_for(&map->world, RTK_GROUP_CROWD);
    rtk_hit ground;
    if (!rtk_mesh_cast_down(&world, above, SEARCH_RADIUS, &ground) ||
        !lay_route(route, map, ground.point, heading) ||
        route->strides < figure_of(route)->fewest_strides)
        return false;

    route->phase = rtk_random_below(random, 2 * route->strides * route->stride_frames);
    rtk_segment line = {route->points[0], route->points[route->strides]};
    return rtk_length(rtk_horizontal(rtk_sub(rtk_nearest_on_segment(line, start), start))) >=
           START_CLEARANCE;
}

static void add_routes(skate_crowd *crowd, const rtk_map *map, const figure *kind, int wanted,
                       rtk_random *random)
{
    int full = crowd->count + wanted;
    skate_route route = {.vehicle = kind == &vehicle};
    for (uint32_t i = 0; i < map->location_count && crowd->count < full; i++) {
        const rtk_location *location = &map->locations[i];
        if (strncmp(location->name, kind->prefix, strlen(kind->prefix)) == 0 &&
            lay_route(&route, map, location->position, location->heading))
            crowd->routes[crowd->count++] = route;
    }
    for (int tries = 0; tries < TRIES * wanted && crowd->count < full; tries++) {
        if (draw_route(&route, map, random))
            crowd->routes[crowd->count++] = route;
    }
}

void skate_crowd_plan(skate_crowd *crowd, const rtk_map *map, int pedestrians, int vehicles,
                      uint64_t seed)
{
    rtk_random random = rtk_random_seed(seed, CROWD_STREAM);
    crowd->count = 0;
    add_routes(crowd, map, &pedestrian, pedestrians, &random);
    add_routes(crowd, map, &vehicle, vehicles, &random);
}
