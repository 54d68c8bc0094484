#include "pilot/forecast.h"

#include "motion/bail.h"

#define STANDING_COM 1.05f /* m above the ground, on the board */
#define WALKING_COM 0.95f
#define LYING_COM 0.15f
#define RISING_TIME 0.3f /* s in which the center of mass settles over the feet */
#define SPEEDING_UP 2.5f /* m/s^2 */
#define HARDEST_PUSH 6.0f
#define FASTEST_ON_TRACK 4.6f /* m/s */
#define SLOWING_DOWN 4.0f
#define SLIDING 6.0f
#define HIGHEST_OLLIE 0.8f /* m */
#define WINDING_UP 0.1f    /* of a crouch */
#define FEELER 0.4f        /* m above and below, within which wheels keep to the ground */
#define LANDABLE_NORMAL_Y 0.1f
#define VOID_DEPTH 10.0f /* m under the map, from where a fall ends in a teleport */

/* How far the truth may lie outside the model's course: so many m, and more for each second and
 * each second squared. They come from tours, with room to spare. */
typedef struct spread {
    float at_once, rate, acceleration;
} spread;

typedef struct allowance {
    spread level, up, down;
} allowance;

static const allowance on_track = {{0.4f, 1.25f, 0}, {0.3f, 0.4f, 0}, {0.35f, 1.7f, -0.5f}};
static const allowance near_a_path = {{0.45f, 2.8f, 0.6f}, {0.3f, 1.6f, 0}, {0.3f, 2.0f, 0.5f}};
static const allowance in_a_bail = {{0.2f, 2.0f, 1.0f}, {0.2f, 2.0f, 0}, {0.2f, 1.5f, 3.0f}};
static const allowance at_large = {{0.5f, 3.8f, 0.3f}, {0.3f, 3.0f, -0.8f}, {0.3f, 2.0f, 1.2f}};

/* The point on the ground under the skater, or where it would be. */
typedef struct model {
    rtk_vec3 position, velocity, up;
    uint8_t state;
    uint32_t waypoint;
    float time;
    uint32_t frames;
} model;

typedef struct outlook {
    const rtk_mesh *world;
    const skate_tour *tour;
    const skate_navigator *navigator;
    const skate_publication *seen;
    bool on_track;
} outlook;

static void follow_path(model *point, const outlook *given, float time)
{
    const skate_path *path = &given->navigator->path;
    float speed = rtk_length(point->velocity);
    float wanted = given->navigator->pace;
    if (point->state == SKATE_RIDING && wanted > 0 && point->waypoint > 0)
        wanted = skate_path_ahead(path, point->waypoint)->pace;
    float next = rtk_clampf(wanted, speed - SLOWING_DOWN * time, speed + SPEEDING_UP * time);

    /* To head for a waypoint a little way off rounds the corners, as steering does. */
    float distance = (speed + next) / 2 * time;
    while (point->waypoint + 1 < skate_path_left(path) &&
           rtk_distance(skate_path_ahead(path, point->waypoint)->position, point->position) <
               distance + speed * RISING_TIME + FEELER)
        point->waypoint++;

    rtk_vec3 forward = rtk_normalize(point->velocity, RTK_ZERO);
    rtk_vec3 way = rtk_sub(skate_path_ahead(path, point->waypoint)->position, point->position);
    way = rtk_normalize(rtk_add(rtk_normalize(way, forward), forward), forward);
    point->position = rtk_add_scaled(point->position, way, distance);
    point->velocity = rtk_scale(way, next);
    point->up = RTK_AXIS_Y;
}

static void touch_down(model *point, const rtk_hit *ground)
{
    point->position = ground->point;
    point->up = ground->normal;
    point->velocity = rtk_reject(point->velocity, ground->normal);
}

/* Returns the share of the time after which it lands, or 1. */
static float fly(model *point, const rtk_mesh *world, float time)
{
    rtk_vec3 from = rtk_add_scaled(point->position, point->up, SKATE_DECK_HEIGHT / 2);
    rtk_vec3 move = rtk_scale(rtk_raise(point->velocity, -RTK_GRAVITY * time / 2), time);
    rtk_hit ground;
    if (!rtk_mesh_cast(world, from, rtk_add(from, move), &ground)) {
        point->position = rtk_add(point->position, move);
        point->velocity.y -= RTK_GRAVITY * time;
        return 1;
    }

    float share = ground.distance / rtk_length(move);
    point->velocity.y -= RTK_GRAVITY * time * share;
    if (ground.normal.y < LANDABLE_NORMAL_Y) {
        point->velocity = rtk_reject(point->velocity, ground.normal);
        return 1;
    }
    touch_down(point, &ground);
    point->state = point->state == SKATE_AIR ? SKATE_RIDING : point->state;
    return share;
}

/* Over the ground, which turns the velocity and keeps the speed. */
static void coast(model *point, const rtk_mesh *world, float time)
{
    rtk_vec3 downhill = rtk_reject((rtk_vec3){0, -RTK_GRAVITY * time, 0}, point->up);
    rtk_vec3 from = rtk_add_scaled(point->position, point->up, FEELER);
    rtk_vec3 to = rtk_add_scaled(from, rtk_add_scaled(point->velocity, downhill, 0.5f), time);
    point->velocity = rtk_add(point->velocity, downhill);

    rtk_hit ground;
    if (!rtk_mesh_cast(world, from, to, &ground) &&
        !rtk_mesh_cast(world, to, rtk_add_scaled(to, point->up, -2 * FEELER), &ground)) {
        point->position = rtk_add_scaled(to, point->up, -FEELER);
        point->state = point->state == SKATE_RIDING ? SKATE_AIR : point->state;
    } else if (rtk_dot(ground.normal, point->up) > LANDABLE_NORMAL_Y) {
        float speed = rtk_length(point->velocity);
        touch_down(point, &ground);
        point->velocity = rtk_scale(rtk_normalize(point->velocity, RTK_ZERO), speed);
    } else {
        point->velocity = RTK_ZERO;
    }
}

static void tumble(model *point, const rtk_mesh *world, float time)
{
    if (fly(point, world, time) < 1) {
        rtk_vec3 kept = rtk_sub(point->velocity, rtk_limit_length(point->velocity, SLIDING * time));
        point->position = rtk_add_scaled(point->position, kept, time);
        point->velocity = kept;
    }
}

/* Advances to `frames` after what was seen, or only as far as a landing. Returns whether it lands.
 */
static bool advance(model *point, const outlook *given, uint32_t frames)
{
    uint32_t span = frames - point->frames;
    float time = (float)span * SKATE_FRAME_TIME;
    bool flying = point->state == SKATE_AIR;
    if (flying)
        span = (uint32_t)rtk_clampf(ceilf(fly(point, given->world, time) * (float)span), 1,
                                    (float)span);
    else if (point->state == SKATE_BAIL)
        tumble(point, given->world, time);
    else if (point->state == SKATE_GRIND)
        point->position = rtk_add_scaled(point->position, point->velocity, time);
    else if (skate_path_left(&given->navigator->path) > 0)
        follow_path(point, given, time);
    else
        coast(point, given->world, time);

    point->frames += span;
    point->time = (float)point->frames * SKATE_FRAME_TIME;
    return flying && point->state != SKATE_AIR;
}

static model model_of(const skate_publication *seen)
{
    model point = {.velocity = seen->velocity, .state = seen->state};
    point.up = rtk_quat_up(seen->root.rotation);
    point.position = seen->root.position;
    if (seen->state == SKATE_BAIL)
        point.position = rtk_raise(seen->com, -LYING_COM);
    else if (seen->state != SKATE_ON_FOOT)
        point.position = rtk_add_scaled(point.position, point.up, -SKATE_DECK_HEIGHT);
    return point;
}

static rtk_vec3 com_of(const model *point, const model *first, const skate_publication *seen)
{
    float height = point->state == SKATE_ON_FOOT ? WALKING_COM : STANDING_COM;
    rtk_vec3 settled = rtk_scale(point->up, point->state == SKATE_BAIL ? LYING_COM : height);
    rtk_vec3 now = rtk_sub(seen->com, first->position);
    return rtk_add(point->position,
                   rtk_lerp(now, settled, point->time / (point->time + RISING_TIME)));
}

static float spread_after(spread growth, float time)
{
    return growth.at_once + (growth.rate + growth.acceleration * time) * time;
}

/* The frames after the world's in which no teleport can move the skater. */
static uint32_t frames_in_place(const skate_tour *tour, const skate_rules *rules,
                                const skate_skater *skater)
{
    if (skater->state == SKATE_TELEPORT)
        return 0;

    uint32_t wipeout = SKATE_SHORTEST_WIPEOUT;
    uint32_t longest = (uint32_t)rules->wipeout_frames;
    uint32_t countdown = (uint32_t)rules->countdown_frames;
    if (skater->state == SKATE_BAIL) {
        wipeout -= skater->state_age < wipeout ? skater->state_age : wipeout;
        longest = skater->bail.wipeout;
        countdown = skater->bail.countdown;
    }
    uint32_t frames = (wipeout < longest ? wipeout : longest) + countdown;
    return tour->until_leaving > 0 && tour->until_leaving < frames ? tour->until_leaving : frames;
}

/* Where the center of mass passes if the skater keeps to the path at full speed, or brakes in a
 * straight line. */
static rtk_box sweep_path(rtk_box course, const outlook *given, float time)
{
    const skate_publication *seen = given->seen;
    const skate_path *path = &given->navigator->path;
    float left = rtk_minf(seen->speed + HARDEST_PUSH * time, FASTEST_ON_TRACK) * time;
    rtk_vec3 from = skate_ground_under(seen);
    for (uint32_t i = 0; i < skate_path_left(path) && left > 0; i++) {
        rtk_vec3 step = rtk_sub(skate_path_ahead(path, i)->position, from);
        from = rtk_add(from, rtk_limit_length(step, left));
        left -= rtk_length(step);
        course = rtk_box_include(course, rtk_raise(from, STANDING_COM));
    }
    float braking = rtk_minf(time, seen->speed / SLOWING_DOWN / 2);
    return rtk_box_include(course, rtk_add_scaled(seen->com, seen->velocity, braking));
}

static const allowance *allowance_for(const outlook *given, uint32_t frames)
{
    uint8_t state = given->seen->state;
    if (state == SKATE_BAIL)
        return &in_a_bail;
    if ((state != SKATE_RIDING && state != SKATE_ON_FOOT) ||
        !skate_keeps_to_path(given->tour, given->navigator, frames))
        return &at_large;
    return given->on_track ? &on_track : &near_a_path;
}

/* A collision can stop the skater anywhere, so the box holds the whole course so far. */
static rtk_box box_around(rtk_box course, const model *point, const outlook *given)
{
    const allowance *allowed = allowance_for(given, point->frames);
    float level = spread_after(allowed->level, point->time);
    float down = spread_after(allowed->down, point->time);
    float up = spread_after(allowed->up, point->time);
    if (allowed == &on_track)
        course = sweep_path(course, given, point->time);
    if (given->seen->state == SKATE_RIDING && allowed != &at_large &&
        (given->seen->crouch > WINDING_UP || skate_may_jump(given->tour, point->frames)))
        up += HIGHEST_OLLIE;
    return (rtk_box){rtk_sub(course.min, (rtk_vec3){level, down, level}),
                     rtk_add(course.max, (rtk_vec3){level, up, level})};
}

uint32_t skate_forecast(const skate_tour *tour, const skate_navigator *navigator,
                        const skate_level *level, const skate_world *world,
                        skate_forecast_row rows[SKATE_MOST_FORECASTS])
{
    const skate_publication *seen = &world->physical;
    const skate_view view = {level, NULL, world->frame, seen};
    const outlook given = {&level->map.world, tour, navigator, seen,
                           skate_is_on_track(navigator, &view)};
    uint32_t last = frames_in_place(tour, &level->rules, &world->skater);
    float bottom = rtk_tree_bounds(&level->map.world.tree).min.y - VOID_DEPTH;

    const model first = model_of(seen);
    model point = first;
    rtk_box course = {seen->com, seen->com};
    bool landing_due = seen->state == SKATE_AIR;
    uint32_t count = 0;

    /* A row that is 0 ahead is about the frame after what was seen. */
    for (uint32_t ahead = SKATE_ROW_SPACING; ahead <= SKATE_HORIZON || landing_due;) {
        bool landing = advance(&point, &given, ahead + 1) && landing_due;
        rtk_vec3 com = com_of(&point, &first, seen);
        course = rtk_box_include(course, com);
        if (point.frames > last || com.y < bottom)
            break;

        bool on_the_beat = point.frames == ahead + 1;
        if (landing || (on_the_beat && ahead <= SKATE_HORIZON))
            rows[count++] = (skate_forecast_row){.ahead = (uint16_t)(point.frames - 1),
                                                 .state = point.state,
                                                 .landing = landing,
                                                 .com = com,
                                                 .box = box_around(course, &point, &given)};
        landing_due = landing_due && !landing;
        ahead += on_the_beat ? SKATE_ROW_SPACING : 0;
    }
    return count;
}
