#include "motion/skater.h"

#include <string.h>

#include "motion/bail.h"
#include "motion/board.h"
#include "motion/grind.h"
#include "motion/push.h"
#include "motion/rider.h"
#include "motion/walk.h"

#define MOST_SUBSTEPS 6
#define SET_DOWN_ABOVE 0.1f /* m; a place may lie a little under its floor */
#define SET_DOWN_BELOW 0.5f
#define WORLD_DEPTH 10.0f   /* m under the map's lowest point */
#define ROLLBACK_SPEED 0.3f /* m/s */

/* Of the acceleration, each frame. With this much, what can be ridden out spans the bumps' range.
 */
#define SMOOTHING 0.08f
#define FIRST_SMOOTHING 0.25f
#define PAST_THE_KNEES 0.3f /* the share of a blow from below that reaches the trunk */
#define BUMP_JOLT 0.45f     /* m/s gained or lost in a frame, in the deck's plane */
#define BUMP_LOCKOUT 15     /* frames */
#define LANDING_CROUCH 0.1f /* for each m/s of impact */

static void enter(skate_skater *skater, enum skate_state state)
{
    skater->state = state;
    skater->state_age = 0;
}

void skate_skater_place(skate_skater *skater, const rtk_map *map, skate_reply place)
{
    rtk_hit ground;
    bool grounded = rtk_mesh_cast_down(&map->world, rtk_raise(place.position, SET_DOWN_ABOVE),
                                       SET_DOWN_ABOVE + SET_DOWN_BELOW, &ground);
    rtk_vec3 up = grounded ? ground.normal : RTK_AXIS_Y;

    memset(skater, 0, sizeof *skater);
    skater->state = grounded ? SKATE_RIDING : SKATE_AIR;
    skater->stance = place.stance;
    skater->category = grounded ? ground.category : 0;
    skater->riding_heading = place.heading;
    skater->board.frame = (rtk_transform){
        grounded ? rtk_add_scaled(ground.point, up, SKATE_DECK_HEIGHT) : place.position,
        rtk_quat_look(rtk_heading_forward(place.heading), up)};
    skater->parked = true;
    skater->aim_up = up;
    skater->reply = place;

    if (place.on_foot) {
        skate_step_off(skater, map);
        skater->walk.running_out = false;
        skater->state = SKATE_ON_FOOT;
        skate_carry_board(skater);
    }
}

/* Hands the skater from one way of moving to the next. */
static void change_state(skate_skater *skater, const skate_level *level, enum skate_state next)
{
    if (next == skater->state)
        return;

    if (skater->state == SKATE_ON_FOOT && next == SKATE_BAIL)
        skate_carry_board(skater);
    if (next == SKATE_BAIL)
        skate_begin_bail(skater, level);
    if (next == SKATE_ON_FOOT) {
        skate_step_off(skater, &level->map);
        skate_carry_board(skater);
    }
    enter(skater, next);
}

void skate_skater_request(skate_skater *skater, enum skate_request request, uint16_t destination)
{
    if (skater->state == SKATE_TELEPORT)
        return;

    skater->was_on_foot = skater->state == SKATE_ON_FOOT;
    skater->teleport = SKATE_TELEPORT_REQUEST;
    skater->request = request;
    skater->destination = destination;
    enter(skater, SKATE_TELEPORT);
}

void skate_skater_obey(skate_skater *skater, const skate_level *level, skate_command command)
{
    enum skate_state state = skater->state;
    bool upright = state != SKATE_BAIL && state != SKATE_TELEPORT;

    if (command.action == SKATE_DO_BAIL && upright) {
        change_state(skater, level, skate_suffer(skater, SKATE_ON_PURPOSE));
    } else if (command.action == SKATE_DO_STEP_OFF && state == SKATE_RIDING) {
        change_state(skater, level, SKATE_ON_FOOT);
    } else if (command.action == SKATE_DO_STEP_ON && state == SKATE_ON_FOOT) {
        if (skate_step_on(skater, &level->map))
            enter(skater, SKATE_RIDING);
    } else if (command.action == SKATE_DO_SWITCH && upright) {
        skater->stance = skater->stance == SKATE_GOOFY ? SKATE_REGULAR : SKATE_GOOFY;
    } else if (command.action == SKATE_DO_TELEPORT) {
        if (command.destination <= level->map.location_count)
            skate_skater_request(skater, SKATE_TO_DESTINATION, command.destination);
    }
}

void skate_skater_begin_frame(skate_skater *skater, const rtk_map *map, const skate_reply *reply)
{
    memset(&skater->felt, 0, sizeof skater->felt);
    skater->state_age++;
    skater->grind.lockout -= skater->grind.lockout > 0;
    skater->bump_lockout -= skater->bump_lockout > 0;
    skater->ollie.left -= skater->ollie.left > 0;

    if (skater->teleport == SKATE_TELEPORT_REPLY) {
        skate_skater_place(skater, map, skater->reply);
    } else if (skater->teleport == SKATE_TELEPORT_REQUEST) {
        skater->teleport = SKATE_TELEPORT_REPLY;
        skater->reply = *reply;
    }
}

static void ollie(skate_skater *skater, const skate_rules *rules, float pop)
{
    rtk_body *board = &skater->board;
    if (skater->state == SKATE_GRIND) {
        skate_leave_edge(skater, pop);
    } else if (skater->state == SKATE_RIDING) {
        /* Legs push away from the ramp, and the rider jumps upward too. */
        rtk_vec3 away = rtk_add(rtk_quat_up(board->frame.rotation), RTK_AXIS_Y);
        board->velocity = rtk_add_scaled(board->velocity, rtk_normalize(away, RTK_ZERO), pop);
        skate_take_off(skater);
    } else {
        return;
    }
    if (!skate_is_first_revision(rules))
        skate_kick_tail(skater);
    skater->felt.popped = true;
    enter(skater, SKATE_AIR);
}

static enum skate_state substep(skate_skater *skater, const skate_step *step)
{
    if (skater->state == SKATE_ON_FOOT)
        return skate_walk(skater, step);
    if (skater->state == SKATE_GRIND)
        return skate_grind(skater, step);
    if (skate_catch_edge(skater, step))
        return SKATE_GRIND;
    return skate_roll(skater, step);
}

static enum skate_mishap judge_fall(const skate_skater *skater, const rtk_map *map)
{
    if (skater->board.frame.position.y < rtk_tree_bounds(&map->world.tree).min.y - WORLD_DEPTH)
        return SKATE_OUT_OF_WORLD;
    bool too_long = skater->state == SKATE_AIR && skater->state_age >= SKATE_LONGEST_AIR;
    return too_long ? SKATE_LONG_FALL : SKATE_NO_MISHAP;
}

/* Rolling backward makes the other end the front, and the other foot the leading one. */
static void follow_rollback(skate_skater *skater)
{
    rtk_vec3 forward = rtk_quat_forward(skate_travel_rotation(skater));
    if (rtk_dot(skater->board.velocity, forward) < -ROLLBACK_SPEED) {
        skater->reversed = !skater->reversed;
        skater->riding_switch = !skater->riding_switch;
        skater->lean = -skater->lean;
        skater->acceleration = rtk_multiply(skater->acceleration, (rtk_vec3){-1, 1, -1});
        forward = rtk_negate(forward);
    }
    skater->riding_heading = rtk_heading_of(forward);
}

static rtk_vec3 smooth(rtk_vec3 before, rtk_vec3 now, const skate_rules *rules)
{
    if (skate_is_first_revision(rules))
        return rtk_lerp(before, now, FIRST_SMOOTHING);

    now.y *= PAST_THE_KNEES;
    return rtk_lerp(before, now, SMOOTHING);
}

static void feel(skate_skater *skater, const skate_rules *rules, rtk_vec3 gained)
{
    bool on_board = skater->state != SKATE_ON_FOOT;
    bool supported = skater->state == SKATE_RIDING || skater->state == SKATE_GRIND;
    if (skater->state == SKATE_AIR)
        gained.y += RTK_GRAVITY * SKATE_FRAME_TIME;

    rtk_vec3 jolt = rtk_unrotate(
        on_board ? skate_travel_rotation(skater) : rtk_quat_heading(skater->walk.heading), gained);
    skater->acceleration =
        skate_fade_vector(smooth(skater->acceleration, rtk_scale(jolt, SKATE_FRAME_RATE), rules));
    if (!supported)
        return;

    if (jolt.y > 1)
        skater->crouch = rtk_minf(skater->crouch + LANDING_CROUCH * jolt.y, 1);
    if (skater->bump_lockout == 0 && rtk_length(rtk_horizontal(jolt)) > BUMP_JOLT) {
        skater->felt.bumped = true;
        skater->bump_lockout = BUMP_LOCKOUT;
    }
}

static void move_upright(skate_skater *skater, const skate_level *level, skate_controls controls,
                         uint32_t frame)
{
    if (controls.push != 0 || controls.steer != 0 || controls.ollie)
        skater->parked = false;
    float pop = skate_shift_weight(skater, controls);
    if (pop > 0)
        ollie(skater, &level->rules, pop);
    if (!skate_is_first_revision(&level->rules))
        skate_follow_stroke(skater, controls);

    rtk_vec3 velocity = skater->board.velocity;
    float distance = rtk_length(velocity) * SKATE_FRAME_TIME;
    int substeps = (int)rtk_clampf(1 + distance / SKATE_LONGEST_MOVE, 1, MOST_SUBSTEPS);
    rtk_vec3 position = skater->board.frame.position;
    rtk_mesh near = rtk_mesh_near(
        &level->map.world, rtk_box_grow((rtk_box){position, position}, SKATE_REACH + distance));
    skate_step step = {level, &near, controls, frame, SKATE_FRAME_TIME / (float)substeps};
    for (int i = 0; i < substeps && skater->state != SKATE_BAIL; i++)
        change_state(skater, level, substep(skater, &step));
    if (skater->state == SKATE_BAIL)
        return;

    if (skater->state == SKATE_ON_FOOT)
        skate_carry_board(skater);
    else if (skater->state != SKATE_AIR)
        follow_rollback(skater);
    feel(skater, &level->rules, rtk_sub(skater->board.velocity, velocity));

    enum skate_mishap fall = judge_fall(skater, &level->map);
    if (fall)
        change_state(skater, level, skate_suffer(skater, fall));
}

void skate_skater_move(skate_skater *skater, const skate_level *level, skate_controls controls,
                       uint32_t frame)
{
    bool just_thrown = skater->state == SKATE_BAIL && skater->state_age == 0;
    if (just_thrown || skater->state == SKATE_TELEPORT)
        return;

    if (skater->state != SKATE_BAIL)
        move_upright(skater, level, controls, frame);
    else if (!skate_tumble(skater, level))
        skate_skater_request(skater, SKATE_AFTER_BAIL, 0);
}
