#include "motion/rider.h"

#include "map/surface.h"
#include "motion/push.h"

#define LEAN_RESPONSE 0.2f /* of what is left, each frame */
#define CROUCH_RESPONSE 0.15f
#define AIR_CROUCH 0.5f
#define GRIND_CROUCH 0.4f

#define TIGHTEST_CURVE 0.55f /* 1/m */
#define HARDEST_CARVE 7.0f   /* m/s^2 */
#define PIVOT_RATE 1.8f      /* rad/s, of kick turns from a standstill */
#define PIVOT_SPEED 3.0f     /* m/s, by which kick turns have faded out */

#define BRAKE 5.0f        /* m/s^2 */
#define ROLLING_DRAG 0.1f /* m/s^2 */
#define ROUGH_DRAG 1.6f
#define STEEPEST_PARKING 0.94f /* Y of the deck's top; a floor has 0.95 */

#define BALANCE_RATE 9.0f      /* rad/s for each radian off */
#define BALANCE_RESPONSE 20.0f /* 1/s */
#define SPIN_RATE 5.5f         /* rad/s */
#define LOOK_AHEAD 0.35f       /* s */
#define LOOK_BELOW 0.3f        /* m */
#define RIGHTING_RATE 1.5f     /* 1/s */
#define LANDABLE_NORMAL_Y 0.2f
#define VERT_UP_Y 0.3f /* a ramp steeper than this is vert */
#define VERT_EXIT_NORMAL_Y 0.7f
#define VERT_PULL 0.15f /* m/s back toward the ramp */

#define OLLIE_PITCH_RATE 6.0f /* rad/s; any faster, and a weak pop would drive the tail down */
#define OLLIE_FRAMES 28
#define OLLIE_RISE 4   /* frames before the front foot begins to level the deck */
#define OLLIE_BLEND 10 /* frames over which the rider comes square to it again */

static float resting_crouch(enum skate_state state)
{
    if (state == SKATE_AIR)
        return AIR_CROUCH;
    return state == SKATE_GRIND ? GRIND_CROUCH : 0;
}

float skate_shift_weight(skate_skater *skater, skate_controls controls)
{
    uint32_t wound = skater->wind_up;
    bool spent = wound > SKATE_FULL_WIND_UP;
    bool pops = !spent && (controls.ollie ? wound == SKATE_FULL_WIND_UP : wound > 0);
    skater->wind_up = controls.ollie ? wound + !spent : 0;

    bool winding = controls.ollie && !spent;
    float crouch = winding ? 1 : resting_crouch(skater->state);
    skater->crouch = rtk_lerpf(skater->crouch, crouch, CROUCH_RESPONSE);
    skater->lean = rtk_lerpf(skater->lean, controls.steer, LEAN_RESPONSE);
    skater->crouch = skate_fade(skater->crouch);
    skater->lean = skate_fade(skater->lean);

    if (!pops)
        return 0;
    return rtk_lerpf(SKATE_WEAKEST_POP, SKATE_STRONGEST_POP, (float)wound / SKATE_FULL_WIND_UP);
}

float skate_turn_rate(float lean, float speed)
{
    float carve = speed * TIGHTEST_CURVE;
    if (carve * speed > HARDEST_CARVE)
        carve = HARDEST_CARVE / speed;
    float pivot = PIVOT_RATE * rtk_maxf(1 - speed / PIVOT_SPEED, 0);
    return lean * (carve + pivot);
}

void skate_propel(skate_skater *skater, const skate_step *step)
{
    rtk_body *board = &skater->board;
    rtk_vec3 forward = rtk_quat_forward(skate_travel_rotation(skater));
    float level = rtk_quat_up(board->frame.rotation).y;
    float speed = rtk_dot(board->velocity, forward);

    float push = skate_thrust(skater, step);
    float brake = skater->parked && level >= STEEPEST_PARKING ? 1 : step->controls.brake;
    skater->felt.pushed = push > 0;
    skater->felt.braked = step->controls.brake > 0;

    float pushed = speed + push * SKATE_MEAN_PUSH *
                               rtk_clampf(1 - speed / SKATE_FASTEST_PUSH, 0, 1) * step->time;
    float drag = rtk_surface_of(skater->category).rough ? ROUGH_DRAG : ROLLING_DRAG;
    float grip = (drag + brake * BRAKE) * rtk_maxf(level, 0) * step->time;
    float slowed = pushed - rtk_clampf(pushed, -grip, grip);
    board->velocity = rtk_add_scaled(board->velocity, forward, slowed - speed);
}

void skate_kick_tail(skate_skater *skater)
{
    rtk_vec3 left = rtk_quat_left(skate_travel_rotation(skater));
    skater->board.spin = rtk_add_scaled(skater->board.spin, left, -OLLIE_PITCH_RATE);
    skater->ollie.left = OLLIE_FRAMES;
    skater->ollie.up = rtk_quat_up(skater->board.frame.rotation);
}

rtk_quat skate_rider_rotation(const skate_skater *skater, rtk_quat deck)
{
    if (skater->ollie.left == 0)
        return deck;

    rtk_vec3 deck_up = rtk_quat_up(deck);
    float held = rtk_minf((float)skater->ollie.left / OLLIE_BLEND, 1);
    rtk_vec3 up = rtk_normalize(rtk_lerp(deck_up, skater->ollie.up, held), deck_up);
    return rtk_quat_multiply(rtk_quat_between(deck_up, up), deck);
}

void skate_balance(skate_skater *skater, const skate_step *step)
{
    if (skater->ollie.left > OLLIE_FRAMES - OLLIE_RISE)
        return;

    rtk_body *board = &skater->board;
    rtk_vec3 up = rtk_quat_up(board->frame.rotation);
    rtk_vec3 wanted = rtk_scale(rtk_cross(up, skater->aim_up), BALANCE_RATE);
    rtk_vec3 change = rtk_sub(wanted, rtk_reject(board->spin, up));
    board->spin = rtk_add_scaled(board->spin, change, BALANCE_RESPONSE * step->time);
}

static bool is_in_vert_air(const skate_skater *skater)
{
    return skater->aim_up.y == 0;
}

void skate_take_off(skate_skater *skater)
{
    rtk_body *board = &skater->board;
    rtk_vec3 up = rtk_quat_up(board->frame.rotation);
    board->spin = rtk_scale(up, rtk_dot(board->spin, up));
    skater->aim_up = up;
    if (fabsf(up.y) > VERT_UP_Y || board->velocity.y <= 0)
        return;

    /* Off vert, a rider pulls back just enough to come down in the ramp, and not on its deck. */
    skater->aim_up = rtk_normalize(rtk_horizontal(up), RTK_AXIS_X);
    board->velocity =
        rtk_add_scaled(rtk_reject(board->velocity, skater->aim_up), skater->aim_up, VERT_PULL);
}

static void aim_for_landing(skate_skater *skater, const skate_step *step)
{
    const rtk_body *board = &skater->board;
    rtk_vec3 ahead = rtk_add_scaled(board->frame.position, board->velocity, LOOK_AHEAD);
    ahead.y -= RTK_GRAVITY * LOOK_AHEAD * LOOK_AHEAD / 2 + LOOK_BELOW;

    bool vert = is_in_vert_air(skater);
    rtk_hit ground;
    if (rtk_mesh_cast(&step->level->map.world, board->frame.position, ahead, &ground) &&
        ground.normal.y > (vert ? VERT_EXIT_NORMAL_Y : LANDABLE_NORMAL_Y)) {
        skater->aim_up = ground.normal;
    } else if (!vert) {
        rtk_vec3 righted = rtk_raise(skater->aim_up, RIGHTING_RATE * step->time);
        skater->aim_up = rtk_normalize(righted, RTK_AXIS_Y);
    }
}

void skate_fly(skate_skater *skater, const skate_step *step)
{
    aim_for_landing(skater, step);
    skate_balance(skater, step);

    rtk_body *board = &skater->board;
    rtk_vec3 up = rtk_quat_up(board->frame.rotation);
    float change = step->controls.steer * SPIN_RATE - rtk_dot(board->spin, up);
    board->spin = rtk_add_scaled(board->spin, up, change * BALANCE_RESPONSE * step->time);
}
