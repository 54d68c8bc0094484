#include "pilot/probe.h"

#include "map/surface.h"

#define STRIDE 1.5f /* m */
#define FEELER_HEIGHT 0.15f
#define DEEPEST_DROP 1.3f
#define SHOULDER 0.6f
#define WALL_NORMAL_Y 0.4f
#define PLUNGE_NORMAL_Y 0.8f
#define RAMP_NORMAL_Y 0.93f
#define SHORTEST_ADVANCE 0.3f /* m; so that a probe always ends */

#define BERTH 0.6f /* m */
#define YIELD_FRAMES 60
#define YIELD_STEP 10
#define SLOWEST_GOING 1.5f /* m/s */

static bool is_plunge(rtk_vec3 normal, rtk_vec3 direction)
{
    return normal.y < PLUNGE_NORMAL_Y && rtk_dot(normal, direction) > 0;
}

/* A line that is clear may still brush the rim of a hole. */
static bool has_shoulders(const rtk_map *map, rtk_vec3 point, rtk_vec3 direction)
{
    rtk_vec3 aside = rtk_scale(rtk_cross(RTK_AXIS_Y, direction), SHOULDER);
    rtk_vec3 above = rtk_raise(point, SHOULDER);
    rtk_hit ground;
    return rtk_mesh_cast_down(&map->world, rtk_add(above, aside), SHOULDER + DEEPEST_DROP,
                              &ground) &&
           rtk_mesh_cast_down(&map->world, rtk_sub(above, aside), SHOULDER + DEEPEST_DROP, &ground);
}

skate_run skate_probe(const rtk_map *map, rtk_vec3 from, rtk_vec3 direction, float length)
{
    skate_run run = {SKATE_RUN_CLEAR, 0, from};
    rtk_vec3 along = direction;
    while (run.length < length) {
        rtk_vec3 eye = rtk_raise(run.last, FEELER_HEIGHT);
        rtk_vec3 next = rtk_add_scaled(eye, along, STRIDE);
        rtk_hit hit;
        bool rises = rtk_mesh_cast(&map->world, eye, next, &hit);
        bool found = rises || rtk_mesh_cast_down(&map->world, next, DEEPEST_DROP, &hit);
        if (!found || rtk_surface_of(hit.category).excluded || is_plunge(hit.normal, direction) ||
            (!rises && !has_shoulders(map, hit.point, direction)))
            run.end = SKATE_RUN_HAZARD;
        else if (hit.normal.y < WALL_NORMAL_Y)
            run.end = SKATE_RUN_WALL;
        if (run.end != SKATE_RUN_CLEAR)
            return run;

        run.length += rtk_maxf(rtk_dot(rtk_sub(hit.point, run.last), direction), SHORTEST_ADVANCE);
        run.last = hit.point;
        if (hit.normal.y < RAMP_NORMAL_Y && rtk_dot(hit.normal, direction) < 0) {
            run.end = SKATE_RUN_RAMP;
            return run;
        }
        along =
            (rtk_vec3){direction.x, -rtk_dot(direction, hit.normal) / hit.normal.y, direction.z};
    }
    return run;
}

static bool is_in_the_way(const skate_route *route, uint32_t frame, rtk_vec3 point)
{
    rtk_capsule shape = skate_route_shape(route, skate_route_body(route, frame).frame);
    return rtk_distance(rtk_nearest_on_segment(shape.axis, point), point) < shape.radius + BERTH;
}

bool skate_must_yield(const skate_crowd *crowd, uint32_t frame, const skate_publication *seen)
{
    rtk_vec3 way =
        rtk_scale(rtk_heading_forward(seen->heading), rtk_maxf(seen->speed, SLOWEST_GOING));
    rtk_segment path = {seen->com, rtk_add_scaled(seen->com, way, YIELD_FRAMES * SKATE_FRAME_TIME)};
    rtk_box near = rtk_box_grow(rtk_segment_box(path), BERTH);
    for (const skate_route *route = crowd->routes; route < crowd->routes + crowd->count; route++) {
        if (!rtk_boxes_overlap(&route->swept, &near) ||
            is_in_the_way(route, frame + YIELD_FRAMES, seen->com))
            continue;
        for (uint32_t ahead = YIELD_STEP; ahead <= YIELD_FRAMES; ahead += YIELD_STEP) {
            rtk_vec3 then = rtk_lerp(path.from, path.to, (float)ahead / YIELD_FRAMES);
            if (is_in_the_way(route, frame + ahead, then))
                return true;
        }
    }
    return false;
}
