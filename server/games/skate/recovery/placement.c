#include "recovery/placement.h"

#include "map/surface.h"

static skate_verdict bad_ground(enum skate_ground_fault fault, uint8_t category)
{
    return (skate_verdict){SKATE_BY_GROUND, fault, category};
}

skate_verdict skate_test_ground(const skate_level *level, rtk_vec3 point)
{
    const skate_rules *rules = &level->rules;
    rtk_mesh world = rtk_mesh_for(&level->map.world, RTK_GROUP_CHECKPOINT);
    rtk_vec3 start = rtk_raise(point, rules->ray_lift);
    rtk_hit ground;
    if (!rtk_mesh_cast_down(&world, start, rules->ray_length, &ground))
        return bad_ground(SKATE_GROUND_DROP, 0);
    if (ground.distance > rules->max_drop)
        return bad_ground(SKATE_GROUND_DROP, ground.category);
    if (ground.normal.y < rules->min_normal_y)
        return bad_ground(SKATE_GROUND_SLOPE, ground.category);
    if (rtk_surface_of(ground.category).excluded)
        return bad_ground(SKATE_GROUND_EXCLUDED, ground.category);

    rtk_vec3 lower = rtk_raise(start, rules->capsule_radius);
    rtk_capsule room = {{lower, rtk_raise(lower, rules->capsule_height)}, rules->capsule_radius};
    if (!rtk_mesh_is_clear(&world, room))
        return bad_ground(SKATE_GROUND_BLOCKED, ground.category);
    return (skate_verdict){.category = ground.category};
}

/* How many of the edges within the box come before this one in the map. */
static int32_t count_earlier(const rtk_map *map, rtk_box box, uint32_t edge)
{
    int32_t count = 0;
    rtk_tree_walk walk = rtk_tree_search(&map->edge_tree, box);
    for (uint32_t other; rtk_tree_next(&walk, &other);)
        count += other < edge && rtk_segment_meets_box(map->edges[other], box);
    return count;
}

/* The tree does not give edges in map order. But some edge of the first few is too near just when
 * the earliest that is too near is among them. */
bool skate_is_clear_of_edges(const skate_level *level, rtk_vec3 point)
{
    const skate_rules *rules = &level->rules;
    const rtk_map *map = &level->map;
    rtk_box box =
        rtk_box_around(point, (rtk_vec3){rules->edge_reach, rules->edge_height, rules->edge_reach});

    uint32_t earliest = UINT32_MAX;
    rtk_tree_walk walk = rtk_tree_search(&map->edge_tree, box);
    for (uint32_t index; rtk_tree_next(&walk, &index);) {
        rtk_segment edge = map->edges[index];
        float squared = rtk_distance_squared(rtk_nearest_on_segment(edge, point), point);
        if (index < earliest && squared < rules->edge_distance_squared &&
            rtk_segment_meets_box(edge, box))
            earliest = index;
    }
    return earliest == UINT32_MAX || count_earlier(map, box, earliest) >= rules->edge_limit;
}

bool skate_is_unoccupied(const skate_level *level, uint32_t frame, rtk_vec3 point)
{
    for (int i = 0; i < level->crowd.count; i++) {
        const skate_route *route = &level->crowd.routes[i];
        float radius =
            route->vehicle ? level->rules.vehicle_radius : level->rules.pedestrian_radius;
        if (rtk_distance(skate_route_body(route, frame).frame.position, point) <= radius)
            return false;
    }
    return true;
}

enum skate_rejection skate_retest_place(const skate_level *level, uint32_t frame, rtk_vec3 point)
{
    if (!skate_is_unoccupied(level, frame, point))
        return SKATE_BY_OCCUPANT;
    return rtk_map_in_play_area(&level->map, point) ? SKATE_ACCEPTED : SKATE_BY_LOCATION;
}

skate_verdict skate_test_place(const skate_level *level, uint32_t frame, rtk_vec3 point)
{
    skate_verdict verdict = skate_test_ground(level, point);
    if (verdict.rejected)
        return verdict;

    verdict.rejected = skate_is_clear_of_edges(level, point)
                           ? skate_retest_place(level, frame, point)
                           : SKATE_BY_EDGE;
    return verdict;
}
