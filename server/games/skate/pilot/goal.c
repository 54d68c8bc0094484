#include "pilot/goal.h"

#include "pilot/probe.h"

#define LONGEST_RUN 24.0f /* m */
#define WANTED_CRUISE 12.0f
#define SHORTEST_CRUISE 1.5f
#define CRUISE_DISCOUNT 0.4f /* m for each failure */
#define STOPPING_ROOM 1.0f
#define SHORTEST_RAMP_RUN 5.0f
#define RAMP_SPEED 7.5f /* m/s */
#define FIRST_ARC 0.8f  /* rad to either side; it widens with each failure */
#define ARC_GROWTH 0.3f

#define RAIL_SEARCH 20.0f /* m */
#define MOST_RAILS_SEEN 256
#define RUN_UP 7.5f
#define CLEAR_RUN_UP 4.5f
#define APPROACH_SLANT 0.2f /* sideways for each meter along the rail */
#define LOWEST_RAIL 0.15f   /* m above the run-up */
#define HIGHEST_RAIL 0.75f

static const skate_goal nothing = {.kind = SKATE_NO_GOAL};

static bool is_reachable(const rtk_map *map, rtk_vec3 from, rtk_vec3 to)
{
    rtk_vec3 way = rtk_horizontal(rtk_sub(to, from));
    skate_run run = skate_probe(map, from, rtk_normalize(way, RTK_AXIS_Z), rtk_length(way));
    return run.end == SKATE_RUN_CLEAR && fabsf(run.last.y - to.y) < HIGHEST_RAIL;
}

static bool draw_edge(const rtk_map *map, rtk_vec3 position, rtk_random *random, rtk_segment *edge)
{
    rtk_box near = rtk_box_around(position, (rtk_vec3){RAIL_SEARCH, 1, RAIL_SEARCH});
    rtk_tree_walk walk = rtk_tree_search(&map->edge_tree, near);
    uint32_t found[MOST_RAILS_SEEN];
    uint32_t count = 0;
    while (count < MOST_RAILS_SEEN && rtk_tree_next(&walk, &found[count]))
        count++;
    if (count == 0)
        return false;

    *edge = map->edges[found[rtk_random_below(random, count)]];
    return true;
}

static skate_goal find_rail(const rtk_map *map, rtk_vec3 position, rtk_random *random)
{
    rtk_segment edge;
    if (!draw_edge(map, position, random, &edge))
        return nothing;
    if (rtk_dot(rtk_segment_span(edge),
                rtk_sub(rtk_add(edge.from, edge.to), rtk_scale(position, 2))) < 0)
        edge = (rtk_segment){edge.to, edge.from};

    rtk_vec3 along = rtk_normalize(rtk_horizontal(rtk_segment_span(edge)), RTK_AXIS_Z);
    rtk_vec3 left = rtk_cross(RTK_AXIS_Y, along);
    rtk_vec3 rail = rtk_lerp(edge.from, edge.to, 0.2f);
    float slant = rtk_dot(left, rtk_sub(rail, position)) > 0 ? APPROACH_SLANT : -APPROACH_SLANT;
    rtk_vec3 approach = rtk_normalize(rtk_add_scaled(along, left, slant), along);

    rtk_hit ground;
    if (!rtk_mesh_cast_down(&map->world, rtk_add_scaled(rail, approach, -RUN_UP), HIGHEST_RAIL,
                            &ground) ||
        ground.distance < LOWEST_RAIL ||
        !is_reachable(map, ground.point, rtk_add_scaled(ground.point, approach, CLEAR_RUN_UP)) ||
        !is_reachable(map, position, ground.point))
        return nothing;
    return (skate_goal){SKATE_REACH_RUN_UP, ground.point, .rail = rail, .edge = edge};
}

skate_goal skate_find_goal(const rtk_map *map, rtk_vec3 position, float heading, uint32_t failures,
                           rtk_random *random)
{
    bool picky = failures < SKATE_PICKY_TRIES;
    if (picky && rtk_random_below(random, 2))
        return find_rail(map, position, random);

    float arc = rtk_minf(FIRST_ARC + ARC_GROWTH * (float)failures, RTK_PI_F);
    rtk_vec3 direction = rtk_heading_forward(heading + rtk_random_between(random, -arc, arc));
    skate_run run = skate_probe(map, position, direction, LONGEST_RUN);
    if (run.end == SKATE_RUN_RAMP && run.length >= SHORTEST_RAMP_RUN)
        return (skate_goal){SKATE_HIT_RAMP, run.last, .speed = RAMP_SPEED};

    float wanted = rtk_maxf(WANTED_CRUISE - CRUISE_DISCOUNT * (float)failures, SHORTEST_CRUISE);
    rtk_vec3 target = rtk_add_scaled(run.last, direction, -STOPPING_ROOM);
    bool will_do = !picky || run.end == SKATE_RUN_CLEAR;
    if (will_do && run.length >= wanted && rtk_map_in_play_area(map, target))
        return (skate_goal){.kind = SKATE_CRUISE, .target = target};
    return nothing;
}
