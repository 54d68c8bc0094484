#include "pilot/probe.h"

#include "map/surface.h"

#define STRIDE 1.5f /* m */
#define FEELER_HEIGHT 0.15f
#define DEEPEST_DROP 1.3f
#define WALL_NORMAL_Y 0.4f
#define RAMP_NORMAL_Y 0.93f
#define SHORTEST_ADVANCE 0.3f /* m; so that a probe always ends */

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
        rtk_surface surface = rtk_surface_of(found ? hit.category : 0);
        if (!found || hit.normal.y < WALL_NORMAL_Y || surface.excluded) {
            run.end = SKATE_RUN_BLOCKED;
            return run;
        }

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
