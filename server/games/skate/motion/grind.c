#include "motion/grind.h"

#include "motion/board.h"
#include "motion/obstacles.h"
#include "motion/rider.h"

#define TRUCK_DEPTH 0.07f  /* m from the deck's top to where a truck meets an edge */
#define TOUCH_RADIUS 0.12f /* m around the line through the trucks */
#define CATCH_RADIUS 0.22f /* m from the edge, within which the rider puts the trucks on it */
#define CATCH_ABOVE 0.12f  /* m */
#define CATCH_BELOW 0.04f
#define FASTEST_RISE 0.5f     /* m/s away from the edge */
#define SLOWEST_CATCH 1.5f    /* m/s along it */
#define STRAIGHT_ENOUGH 0.77f /* cosine of 40 degrees, for the path, the board and a joint */
#define STEEPEST_EDGE 0.75f   /* Y of its direction */

#define FRICTION 0.08f
#define SLOWEST_GRIND 0.6f  /* m/s */
#define SETTLING_RATE 15.0f /* 1/s */
#define JOINT_GAP 0.05f     /* m */
#define MOST_JOINTS 16      /* in one substep */
#define LOCKOUT_FRAMES 20
#define LEAN_OFF_SPEED 1.5f /* m/s */
#define STALL_HOP 1.2f      /* m/s */
#define GRAZE 0.5f          /* m/s */

static rtk_segment oriented(const rtk_map *map, uint32_t index, bool backward)
{
    rtk_segment edge = map->edges[index];
    return backward ? (rtk_segment){edge.to, edge.from} : edge;
}

static rtk_vec3 direction_of(rtk_segment edge)
{
    return rtk_normalize(rtk_segment_span(edge), RTK_ZERO);
}

static rtk_vec3 top_of(rtk_vec3 direction)
{
    return rtk_normalize(rtk_reject(RTK_AXIS_Y, direction), RTK_AXIS_Y);
}

/* Where the board's frame is when its trucks are on the edge. */
static rtk_vec3 seat_on(rtk_segment edge, float along)
{
    rtk_vec3 direction = direction_of(edge);
    return rtk_add_scaled(rtk_add_scaled(edge.from, direction, along), top_of(direction),
                          TRUCK_DEPTH);
}

static bool is_lined_up(const rtk_body *board, rtk_vec3 direction)
{
    rtk_vec3 top = top_of(direction);
    float along = rtk_dot(board->velocity, direction);
    return fabsf(direction.y) <= STEEPEST_EDGE && along >= SLOWEST_CATCH &&
           rtk_dot(board->velocity, top) <= FASTEST_RISE &&
           along >= STRAIGHT_ENOUGH * rtk_length(rtk_reject(board->velocity, top)) &&
           fabsf(rtk_dot(rtk_quat_forward(board->frame.rotation), direction)) >= STRAIGHT_ENOUGH;
}

static bool accept(skate_skater *skater, const skate_level *level, uint32_t index)
{
    rtk_body *board = &skater->board;
    bool backward = rtk_dot(board->velocity, rtk_segment_span(level->map.edges[index])) < 0;
    rtk_segment edge = oriented(&level->map, index, backward);
    rtk_vec3 direction = direction_of(edge);
    float along = rtk_dot(rtk_sub(board->frame.position, edge.from), direction);
    if (along < 0 || along > rtk_distance(edge.from, edge.to) || !is_lined_up(board, direction))
        return false;

    rtk_vec3 offset = rtk_sub(board->frame.position, seat_on(edge, along));
    rtk_vec3 top = top_of(direction);
    float height = rtk_dot(offset, top);
    if (rtk_length(offset) > CATCH_RADIUS || height > CATCH_ABOVE || height < -CATCH_BELOW ||
        -rtk_dot(board->velocity, top) > level->rules.hard_landing_speed)
        return false;

    skater->grind.edge = index;
    skater->grind.backward = backward;
    skater->grind.along = along;
    skater->grind.settle = offset;
    board->velocity = rtk_scale(direction, rtk_dot(board->velocity, direction));
    board->spin = RTK_ZERO;
    return true;
}

bool skate_catch_edge(skate_skater *skater, const skate_step *step)
{
    const rtk_map *map = &step->level->map;
    rtk_transform frame = skater->board.frame;
    float reach = SKATE_DECK_LENGTH / 2 + TOUCH_RADIUS;
    bool may_accept = skater->state == SKATE_AIR && skater->grind.lockout == 0;

    rtk_tree_walk walk = rtk_tree_search(
        &map->edge_tree, rtk_box_around(frame.position, (rtk_vec3){reach, reach, reach}));
    for (uint32_t index; rtk_tree_next(&walk, &index);) {
        if (may_accept && accept(skater, step->level, index)) {
            skater->felt.edge_contact = false;
            return true;
        }
        float tip = SKATE_DECK_LENGTH / 2 - TOUCH_RADIUS;
        rtk_segment keel = {rtk_to_world(frame, (rtk_vec3){0, -TRUCK_DEPTH / 2, -tip}),
                            rtk_to_world(frame, (rtk_vec3){0, -TRUCK_DEPTH / 2, tip})};
        rtk_segment bridge = rtk_bridge_segments(keel, map->edges[index]);
        skater->felt.edge_contact |= rtk_distance(bridge.from, bridge.to) <= TOUCH_RADIUS;
    }
    return false;
}

/* Moves on to the edge that continues this one most nearly straight, if any does. */
static bool follow_joint(skate_skater *skater, const rtk_map *map)
{
    rtk_segment edge = oriented(map, skater->grind.edge, skater->grind.backward);
    rtk_vec3 direction = direction_of(edge);
    uint32_t left = skater->grind.edge;
    float straightest = STRAIGHT_ENOUGH;

    rtk_tree_walk walk =
        rtk_tree_search(&map->edge_tree, rtk_box_grow((rtk_box){edge.to, edge.to}, JOINT_GAP));
    for (uint32_t index; rtk_tree_next(&walk, &index);) {
        bool backward = rtk_dot(rtk_segment_span(map->edges[index]), direction) < 0;
        rtk_segment next = oriented(map, index, backward);
        float straightness = rtk_dot(direction_of(next), direction);
        if (index != left && straightness > straightest &&
            rtk_distance(next.from, edge.to) <= JOINT_GAP) {
            straightest = straightness;
            skater->grind.edge = index;
            skater->grind.backward = backward;
        }
    }
    return skater->grind.edge != left;
}

/* False if the rail ends first. */
static bool slide(skate_skater *skater, const rtk_map *map, float distance)
{
    skater->grind.along += distance;
    for (int joints = 0; joints < MOST_JOINTS; joints++) {
        rtk_segment edge = map->edges[skater->grind.edge];
        float length = rtk_distance(edge.from, edge.to);
        if (skater->grind.along <= length)
            return true;
        if (!follow_joint(skater, map))
            return false;
        skater->grind.along -= length;
    }
    return true;
}

void skate_leave_edge(skate_skater *skater, float pop)
{
    rtk_vec3 left = rtk_quat_left(skate_travel_rotation(skater));
    rtk_vec3 velocity = rtk_add_scaled(skater->board.velocity, left, skater->lean * LEAN_OFF_SPEED);
    skater->board.velocity = rtk_raise(velocity, pop);
    skater->grind.lockout = LOCKOUT_FRAMES;
    skate_take_off(skater);
}

/* Too slow to go on, the rider hops off to the side that has more room. */
static enum skate_state stall(skate_skater *skater, const rtk_map *map)
{
    rtk_body *board = &skater->board;
    rtk_vec3 left = rtk_horizontal(rtk_quat_left(board->frame.rotation));
    rtk_vec3 beside = rtk_add_scaled(board->frame.position, left, SKATE_DECK_LENGTH);
    rtk_hit wall;
    bool blocked = rtk_mesh_cast(&map->world, board->frame.position, beside, &wall);

    board->velocity = rtk_add_scaled(board->velocity, left, blocked ? -STALL_HOP : STALL_HOP);
    skate_leave_edge(skater, STALL_HOP);
    return SKATE_AIR;
}

static float fastest_collision(const skate_skater *skater, const skate_step *step)
{
    skate_obstacle obstacles[SKATE_MOST_OBSTACLES];
    int count =
        skate_find_obstacles(step, skate_rider_shape(skater), skater->board.velocity, obstacles);
    float fastest = 0;
    for (int i = 0; i < count; i++)
        fastest = rtk_maxf(fastest, obstacles[i].blow);
    return fastest;
}

static void align(rtk_body *board, rtk_vec3 direction, float share)
{
    bool nose_first = rtk_dot(rtk_quat_forward(board->frame.rotation), direction) >= 0;
    rtk_quat along =
        rtk_quat_look(nose_first ? direction : rtk_negate(direction), top_of(direction));
    board->frame.rotation = rtk_quat_blend(board->frame.rotation, along, share);
}

static enum skate_state fly_off(skate_skater *skater, const skate_step *step)
{
    skate_leave_edge(skater, 0);
    skate_move_board(skater, step);
    return SKATE_AIR;
}

enum skate_state skate_grind(skate_skater *skater, const skate_step *step)
{
    const rtk_map *map = &step->level->map;
    rtk_body *board = &skater->board;
    float collision = fastest_collision(skater, step);
    if (collision > step->level->rules.hard_hit_speed)
        return skate_suffer(skater, SKATE_HARD_HIT);

    rtk_vec3 direction = direction_of(oriented(map, skater->grind.edge, skater->grind.backward));
    float slowing = RTK_GRAVITY * (direction.y + FRICTION * top_of(direction).y);
    float speed = rtk_length(board->velocity) - slowing * step->time;
    if (speed < SLOWEST_GRIND || collision > GRAZE)
        return stall(skater, map);
    if (!slide(skater, map, speed * step->time))
        return fly_off(skater, step);

    rtk_segment edge = oriented(map, skater->grind.edge, skater->grind.backward);
    float share = SETTLING_RATE * step->time;
    skater->grind.settle = skate_fade_vector(rtk_scale(skater->grind.settle, 1 - share));
    rtk_vec3 seat = rtk_add(seat_on(edge, skater->grind.along), skater->grind.settle);
    board->velocity = rtk_scale(direction_of(edge), speed);

    rtk_hit wall;
    if (rtk_mesh_cast(&map->world, board->frame.position, seat, &wall))
        return fly_off(skater, step);

    board->frame.position = seat;
    align(board, direction_of(edge), share);
    return SKATE_GRIND;
}
