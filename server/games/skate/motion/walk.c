#include "motion/walk.h"

#include "map/surface.h"
#include "motion/obstacles.h"

#define WALK_SPEED 2.2f   /* m/s */
#define FOOT_GRIP 8.0f    /* m/s^2 */
#define RUN_OUT_GRIP 4.0f /* m/s^2 */
#define TURN_RATE 3.0f    /* rad/s */
#define FASTEST_FALL 50.0f
#define HALF_STANCE 0.1f /* m from the middle to a foot */
#define RADIUS 0.25f
#define HIPS (RTK_STEP_HEIGHT + RADIUS)
#define NECK 1.5f
#define CARRY_PLACE ((rtk_vec3){-0.3f, 0.75f, 0})

static bool find_ground(const rtk_map *map, rtk_vec3 soles, float depth, rtk_hit *ground)
{
    return rtk_mesh_cast_down(&map->world, rtk_raise(soles, RTK_STEP_HEIGHT),
                              RTK_STEP_HEIGHT + depth, ground);
}

void skate_carry_board(skate_skater *skater)
{
    rtk_transform feet = {skater->walk.position, rtk_quat_heading(skater->walk.heading)};
    rtk_transform carried = {CARRY_PLACE, rtk_quat_about(RTK_AXIS_Z, -RTK_PI_F / 2)};
    skater->board = (rtk_body){rtk_compose(feet, carried), skater->walk.velocity, RTK_ZERO};
}

void skate_step_off(skate_skater *skater, const rtk_map *map)
{
    const rtk_body *board = &skater->board;
    rtk_vec3 path = rtk_horizontal(board->velocity);
    bool fast = rtk_length(path) > WALK_SPEED;
    rtk_hit ground;
    bool grounded =
        rtk_mesh_cast_down(&map->world, board->frame.position, RTK_STEP_HEIGHT, &ground);

    skater->walk.position = grounded ? ground.point : board->frame.position;
    skater->walk.velocity = grounded ? path : board->velocity;
    skater->walk.heading = rtk_heading_of(rtk_quat_forward(skate_travel_rotation(skater)));
    skater->walk.grounded = grounded;
    skater->walk.running_out = fast || skater->state == SKATE_AIR;
    skater->walk.categories[0] = skater->category;
    skater->walk.categories[1] = skater->category;
    skater->reversed = false;
}

bool skate_step_on(skate_skater *skater, const rtk_map *map)
{
    rtk_hit ground;
    if (!skater->walk.grounded ||
        !find_ground(map, skater->walk.position, RTK_STEP_HEIGHT, &ground))
        return false;

    skater->board = (rtk_body){
        .frame = {rtk_add_scaled(ground.point, ground.normal, SKATE_DECK_HEIGHT),
                  rtk_quat_look(rtk_heading_forward(skater->walk.heading), ground.normal)},
        .velocity = rtk_reject(skater->walk.velocity, ground.normal),
    };
    skater->walk.running_out = false;
    return true;
}

static void stride(skate_skater *skater, const skate_step *step)
{
    rtk_vec3 velocity = rtk_horizontal(skater->walk.velocity);
    float turn = step->controls.steer;
    if (skater->walk.running_out) {
        turn = rtk_clampf(rtk_wrap_anglef(rtk_heading_of(velocity) - skater->walk.heading), -1, 1);
        skater->walk.running_out = rtk_length(velocity) > WALK_SPEED / 2;
    }
    skater->walk.heading = rtk_wrap_anglef(skater->walk.heading + turn * TURN_RATE * step->time);

    bool own_pace = !skater->walk.running_out;
    float pace = own_pace ? WALK_SPEED * step->controls.push * (1 - step->controls.brake) : 0;
    rtk_vec3 change = rtk_sub(rtk_scale(rtk_heading_forward(skater->walk.heading), pace), velocity);
    float grip = own_pace ? FOOT_GRIP : RUN_OUT_GRIP;
    skater->walk.velocity = rtk_add(velocity, rtk_limit_length(change, grip * step->time));
}

/* Returns the speed of the hardest hit. */
static float avoid_obstacles(skate_skater *skater, const skate_step *step)
{
    rtk_vec3 soles = skater->walk.position;
    rtk_vec3 *velocity = &skater->walk.velocity;
    rtk_capsule body = {{rtk_raise(soles, HIPS), rtk_raise(soles, NECK)}, RADIUS};
    skate_obstacle obstacles[SKATE_MOST_OBSTACLES];
    int count = skate_find_obstacles(step, body, *velocity, obstacles);

    float hardest = 0;
    for (int i = 0; i < count; i++) {
        const rtk_contact *contact = &obstacles[i].contact;
        float allowed = obstacles[i].drift + skate_allowed_speed(contact->gap, step->time);
        float lacking = allowed - rtk_dot(*velocity, contact->normal);
        if (lacking > 0) {
            *velocity = rtk_add_scaled(*velocity, contact->normal, lacking);
            hardest = rtk_maxf(hardest, obstacles[i].blow);
            skater->felt.corrected = true;
        }
    }
    return hardest;
}

static void move(skate_skater *skater, const skate_step *step)
{
    rtk_vec3 from = rtk_raise(skater->walk.position, RTK_STEP_HEIGHT);
    rtk_vec3 to = rtk_add_scaled(from, skater->walk.velocity, step->time);
    rtk_hit wall;
    if (rtk_mesh_stop_short(step->near, from, &to, &wall)) {
        skater->walk.position = rtk_raise(to, -RTK_STEP_HEIGHT);
        skater->walk.velocity = rtk_reject(skater->walk.velocity, wall.normal);
        skater->felt.corrected = true;
    } else {
        skater->walk.position =
            rtk_add_scaled(skater->walk.position, skater->walk.velocity, step->time);
    }
}

static void feel_with_feet(skate_skater *skater, const rtk_map *map, uint8_t between)
{
    rtk_vec3 left = rtk_cross(RTK_AXIS_Y, rtk_heading_forward(skater->walk.heading));
    for (int foot = 0; foot < 2; foot++) {
        rtk_vec3 sole =
            rtk_add_scaled(skater->walk.position, left, foot ? -HALF_STANCE : HALF_STANCE);
        rtk_hit ground;
        skater->walk.categories[foot] =
            find_ground(map, sole, RTK_STEP_HEIGHT, &ground) ? ground.category : between;
    }
    skater->category = between;
}

static enum skate_state find_footing(skate_skater *skater, const skate_step *step)
{
    const rtk_map *map = &step->level->map;
    rtk_hit ground;
    bool touching = find_ground(map, skater->walk.position,
                                skater->walk.grounded ? RTK_STEP_HEIGHT : 0, &ground);
    skater->walk.grounded = touching && ground.normal.y >= RTK_STEEPEST_FOOTING;
    skater->felt.corrected |= !skater->walk.grounded;
    if (!touching)
        return SKATE_ON_FOOT;

    rtk_vec3 *velocity = &skater->walk.velocity;
    skater->walk.position = ground.point;
    feel_with_feet(skater, map, ground.category);
    if (rtk_surface_of(ground.category).excluded)
        return skate_suffer(skater, SKATE_EXCLUDED_SURFACE);
    if (-rtk_dot(*velocity, ground.normal) > step->level->rules.hard_landing_speed)
        return skate_suffer(skater, SKATE_BAD_LANDING);

    if (skater->walk.grounded)
        *velocity = rtk_horizontal(*velocity);
    else if (rtk_dot(*velocity, ground.normal) < 0)
        *velocity = rtk_reject(*velocity, ground.normal);
    return SKATE_ON_FOOT;
}

enum skate_state skate_walk(skate_skater *skater, const skate_step *step)
{
    if (skater->walk.grounded)
        stride(skater, step);
    else
        skater->walk.velocity = rtk_limit_length(
            rtk_raise(skater->walk.velocity, -RTK_GRAVITY * step->time), FASTEST_FALL);

    if (avoid_obstacles(skater, step) > step->level->rules.hard_hit_speed)
        return skate_suffer(skater, SKATE_HARD_HIT);
    move(skater, step);
    return find_footing(skater, step);
}
