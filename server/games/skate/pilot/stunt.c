#include "pilot/stunt.h"

#include "map/surface.h"
#include "pilot/probe.h"

#define IDEAS 30

#define LAST_STRETCH 2.0f /* m before a ramp or a rail, where the ground is no longer open */
#define SHORTEST_RAMP_RUN 7.0f
#define ROLL_OUT 1.5f /* m after coming down from a rail */

#define RAMP_STRIDE 0.25f /* m */
#define MOST_RAMP_STRIDES 60
#define RAMP_HALF_WIDTH 1.2f
#define RAMP_FEELER 0.1f
#define RAMP_HEADROOM 2.0f
#define SHARPEST_KINK 0.94f /* cosines: between one stride's normal and the next */
#define SQUARE_ON 0.95f     /* between the approach and the fall line */
#define LEVEL 0.99f         /* Y of the normal */
#define VERT 0.2f
#define LOWEST_RAMP 1.0f /* m */
#define TOP_MARGIN 0.5f
#define VERT_AIR 0.5f

#define LONGEST_RAIL 64 /* edges */
#define JOINT_GAP 0.05f /* m */
#define STRAIGHT_ON 0.95f
#define DISMOUNT 1.8f /* m past a rail's end, where the board comes down */
#define HIGHEST_DISMOUNT 1.0f
#define HIGHEST_CLIMB 0.2f /* on a rail; more would stall the board */
#define RAIL_CLEARANCE 0.35f

static const skate_goal nothing = {.kind = SKATE_NO_GOAL};

/* How high a board can go up what lies ahead and come back: as far as it rises without a kink and
 * faces the rider, and beyond that if it ends in vert. */
static float safe_height(const rtk_mesh *world, rtk_vec3 from, rtk_vec3 direction)
{
    rtk_hit last = {.point = from, .normal = RTK_AXIS_Y};
    for (int i = 0; i < MOST_RAMP_STRIDES; i++) {
        rtk_vec3 along = rtk_cross(rtk_cross(RTK_AXIS_Y, direction), last.normal);
        rtk_vec3 next = rtk_add_scaled(last.point, along, RAMP_STRIDE);
        rtk_hit ground, ceiling;
        bool found = rtk_mesh_cast(world, rtk_add_scaled(next, last.normal, RAMP_FEELER),
                                   rtk_add_scaled(next, last.normal, -RAMP_FEELER), &ground);
        if (rtk_mesh_cast(world, rtk_add_scaled(last.point, last.normal, RAMP_FEELER),
                          rtk_add_scaled(next, last.normal, RAMP_HEADROOM), &ceiling))
            break;
        if (!found && last.normal.y < VERT) {
            rtk_vec3 above = rtk_add_scaled(last.point, last.normal, RAMP_HALF_WIDTH / 2);
            rtk_capsule air = {{above, rtk_raise(above, RAMP_HEADROOM)}, RAMP_HALF_WIDTH / 3};
            if (rtk_mesh_is_clear(world, air))
                return last.point.y - from.y + VERT_AIR;
        }
        if (!found || rtk_dot(ground.normal, last.normal) < SHARPEST_KINK ||
            rtk_surface_of(ground.category).excluded)
            break;

        rtk_vec3 fall_line = rtk_normalize(rtk_horizontal(ground.normal), RTK_ZERO);
        bool risen = last.point.y - from.y > RAMP_FEELER;
        if ((risen || ground.normal.y < LEVEL) && -rtk_dot(fall_line, direction) < SQUARE_ON)
            break;
        last = ground;
    }
    return last.point.y - from.y - TOP_MARGIN;
}

static skate_goal vet_ramp(const skate_view *view, rtk_vec3 position, skate_goal ramp)
{
    float distance = skate_level_distance(ramp.target, position);
    rtk_vec3 direction = rtk_normalize(rtk_horizontal(rtk_sub(ramp.target, position)), RTK_AXIS_Z);
    rtk_vec3 foot = rtk_add_scaled(position, direction, distance - LAST_STRETCH);
    if (distance < SHORTEST_RAMP_RUN || !skate_is_open_line(view->planner, position, foot))
        return nothing;

    float height = FLT_MAX;
    rtk_vec3 aside = rtk_scale(rtk_cross(RTK_AXIS_Y, direction), RAMP_HALF_WIDTH);
    for (int side = -1; side <= 1; side++) {
        rtk_vec3 from = rtk_add_scaled(foot, aside, (float)side);
        height = rtk_minf(height, safe_height(&view->level->map.world, from, direction));
    }
    if (height < LOWEST_RAMP - TOP_MARGIN)
        return nothing;

    ramp.speed = rtk_minf(sqrtf(2 * RTK_GRAVITY * height), ramp.speed);
    return ramp;
}

/* Moves on to an edge that goes straight on from this one's end. */
static bool follow_rail(const rtk_map *map, rtk_segment *edge)
{
    rtk_vec3 direction = rtk_normalize(rtk_segment_span(*edge), RTK_ZERO);
    rtk_tree_walk walk =
        rtk_tree_search(&map->edge_tree, rtk_box_grow((rtk_box){edge->to, edge->to}, JOINT_GAP));
    for (uint32_t index; rtk_tree_next(&walk, &index);) {
        rtk_segment next = map->edges[index];
        if (rtk_dot(rtk_segment_span(next), direction) < 0)
            next = (rtk_segment){next.to, next.from};
        if (rtk_distance(next.from, edge->to) <= JOINT_GAP &&
            rtk_dot(rtk_normalize(rtk_segment_span(next), RTK_ZERO), direction) > STRAIGHT_ON) {
            *edge = next;
            return true;
        }
    }
    return false;
}

static bool has_room_to_grind(const rtk_mesh *world, rtk_segment edge)
{
    rtk_segment knees = {rtk_raise(edge.from, 2 * RAIL_CLEARANCE),
                         rtk_raise(edge.to, 2 * RAIL_CLEARANCE)};
    return rtk_mesh_is_clear(world, (rtk_capsule){knees, RAIL_CLEARANCE});
}

static bool has_a_way_off(const skate_view *view, rtk_segment edge)
{
    const rtk_map *map = &view->level->map;
    float highest = edge.from.y + HIGHEST_CLIMB;
    int edges = 0;
    do {
        if (++edges > LONGEST_RAIL || edge.to.y > highest || !has_room_to_grind(&map->world, edge))
            return false;
    } while (follow_rail(map, &edge));

    rtk_vec3 along = rtk_normalize(rtk_horizontal(rtk_segment_span(edge)), RTK_AXIS_Z);
    rtk_vec3 past = rtk_raise(rtk_add_scaled(edge.to, along, DISMOUNT), RAIL_CLEARANCE);
    rtk_hit ground;
    return rtk_mesh_cast_down(&map->world, past, RAIL_CLEARANCE + HIGHEST_DISMOUNT, &ground) &&
           skate_is_open_line(view->planner, ground.point, ground.point) &&
           skate_probe(map, ground.point, along, ROLL_OUT).end <= SKATE_RUN_RAMP;
}

static skate_goal vet_rail(const skate_view *view, rtk_vec3 position, skate_goal rail)
{
    rtk_vec3 approach = rtk_horizontal(rtk_sub(rail.rail, rail.target));
    bool good = skate_is_open_line(view->planner, position, rail.target) &&
                skate_is_open_line(view->planner, rail.target,
                                   rtk_add_scaled(rail.target, approach, 0.4f)) &&
                has_a_way_off(view, rail.edge);
    return good ? rail : nothing;
}

skate_goal skate_find_stunt(const skate_view *view, skate_departure from, rtk_random *random)
{
    /* Rails are much the easier to find, and would crowd the ramps out. */
    skate_goal rail = nothing;
    for (uint32_t i = 0; i < IDEAS; i++) {
        uint32_t failures = i * SKATE_PICKY_TRIES / IDEAS;
        skate_goal goal =
            skate_find_goal(&view->level->map, from.position, from.heading, failures, random);
        if (goal.kind == SKATE_REACH_RUN_UP && rail.kind == SKATE_NO_GOAL)
            rail = vet_rail(view, from.position, goal);
        if (goal.kind == SKATE_HIT_RAMP)
            goal = vet_ramp(view, from.position, goal);
        if (goal.kind == SKATE_HIT_RAMP)
            return goal;
    }
    return rail;
}
