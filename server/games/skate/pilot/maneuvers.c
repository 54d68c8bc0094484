#include "pilot/maneuvers.h"

#include "motion/rider.h"
#include "physics/body.h"
#include "pilot/probe.h"

#define CRUISE_SPEED 5.0f /* m/s */
#define RAIL_SPEED 4.5f
#define CORNER_SPEED 1.5f
#define SPEED_SLACK 0.5f
#define SHARP_CORNER 0.6f /* rad off course */
#define STEERING_GAIN 3.0f
#define SPIN_GAIN 1.5f
#define ARRIVAL 1.2f    /* m */
#define PURSUIT 2.0f    /* m ahead on the run-up */
#define WORST_LINE 1.0f /* m off it, for an ollie to be worth trying */
#define LOOK_INTERVAL 10
#define REACTION_TIME 0.25f /* s */
#define SURE_BRAKE 4.5f     /* m/s^2 */
#define LOOK_MARGIN 0.5f    /* m */
#define COAST 30            /* frames, onto a ramp */
#define TRAP_RADIUS 5.0f    /* m */
#define TRAP_TIME SKATE_SECONDS(20)

uint32_t skate_draw_wait(skate_tour *tour, uint32_t least)
{
    return least + rtk_random_below(&tour->random, least);
}

void skate_drop_goal(skate_tour *tour)
{
    tour->goal.kind = SKATE_NO_GOAL;
    tour->failures = 0;
}

static skate_controls drive(const skate_publication *seen, float bearing, float speed)
{
    if (fabsf(bearing) > SHARP_CORNER)
        speed = rtk_minf(speed, CORNER_SPEED);
    return (skate_controls){
        .push = seen->speed < speed ? rtk_minf(2 * (speed - seen->speed), 1) : 0,
        .steer = rtk_clampf(STEERING_GAIN * bearing, -1, 1),
        .brake = speed > 0 ? rtk_clampf(seen->speed - speed - SPEED_SLACK, 0, 1) : 1,
    };
}

/* How long after the crouch begins the board comes down to a height. */
static float ollie_time(float height)
{
    float pop = SKATE_STRONGEST_POP;
    float flight = (pop + sqrtf(rtk_maxf(pop * pop - 2 * RTK_GRAVITY * height, 0))) / RTK_GRAVITY;
    return SKATE_FULL_WIND_UP * SKATE_FRAME_TIME + flight;
}

static skate_controls hit_rail(skate_tour *tour, const skate_publication *seen)
{
    const skate_goal *goal = &tour->goal;
    rtk_vec3 line = rtk_normalize(rtk_horizontal(rtk_sub(goal->rail, goal->target)), RTK_AXIS_Z);
    rtk_vec3 to_rail = rtk_horizontal(rtk_sub(goal->rail, seen->root.position));
    float left = rtk_dot(to_rail, line);
    rtk_vec3 aim = rtk_add_scaled(goal->rail, line, rtk_minf(PURSUIT - left, 0));
    if (tour->ollie_left > 0)
        return drive(seen, skate_bearing_to(seen, goal->rail), seen->speed);

    float height = goal->rail.y - skate_ground_under(seen).y;
    if (left <= seen->speed * ollie_time(height)) {
        bool lined_up = fabsf(skate_bearing_to(seen, goal->rail)) * left < WORST_LINE;
        if (lined_up)
            tour->ollie_left = SKATE_FULL_WIND_UP + 1;
        else
            skate_drop_goal(tour);
    }
    return drive(seen, skate_bearing_to(seen, aim), RAIL_SPEED);
}

void skate_look_ahead(skate_tour *tour, const rtk_map *map, const skate_publication *seen,
                      float distance)
{
    if (tour->until_look-- > 0)
        return;

    float reach = LOOK_MARGIN + seen->speed * (REACTION_TIME + seen->speed / (2 * SURE_BRAKE));
    skate_run run =
        skate_probe(map, skate_ground_under(seen), rtk_heading_forward(seen->heading), reach);
    tour->blocked =
        run.end == SKATE_RUN_HAZARD || (run.end == SKATE_RUN_WALL && run.length < distance);
    tour->until_look = LOOK_INTERVAL;
}

static void play(skate_tour *tour, float distance, float speed)
{
    tour->has_room = distance > speed * ollie_time(0) + ARRIVAL && !tour->blocked;
    if (tour->until_ollie == 0 && tour->has_room) {
        tour->ollie_left = 1 + rtk_random_below(&tour->random, SKATE_FULL_WIND_UP);
        tour->until_ollie = skate_draw_wait(tour, SKATE_SECONDS(5));
    }
}

static skate_controls go_to_target(skate_tour *tour, const rtk_map *map,
                                   const skate_publication *seen)
{
    skate_goal *goal = &tour->goal;
    float distance = rtk_length(rtk_horizontal(rtk_sub(goal->target, seen->root.position)));
    float bearing = skate_bearing_to(seen, goal->target);
    bool on_course = fabsf(bearing) < SHARP_CORNER / 4;
    skate_look_ahead(tour, map, seen, distance);

    float speed = rtk_minf(CRUISE_SPEED, CORNER_SPEED + distance / 2);
    if (goal->kind == SKATE_HIT_RAMP)
        speed = goal->speed;
    else if (on_course)
        play(tour, distance, seen->speed);

    if (tour->blocked)
        speed = 0;
    if (distance < ARRIVAL && goal->kind == SKATE_REACH_RUN_UP) {
        goal->kind = SKATE_HIT_RAIL;
    } else if (distance < ARRIVAL || (tour->blocked && on_course)) {
        tour->coast = goal->kind == SKATE_HIT_RAMP && !tour->blocked ? COAST : 0;
        skate_drop_goal(tour);
    }
    return drive(seen, bearing, speed);
}

skate_controls skate_give_way(skate_tour *tour, skate_controls controls, const skate_crowd *crowd,
                              uint32_t frame, const skate_publication *seen)
{
    if (frame % LOOK_INTERVAL == 0)
        tour->yielding = skate_must_yield(crowd, frame, seen);
    return tour->yielding ? (skate_controls){.steer = controls.steer, .brake = 1} : controls;
}

skate_controls skate_straighten(const skate_publication *seen)
{
    rtk_vec3 falling = seen->velocity;
    falling.y = -fabsf(falling.y);
    rtk_vec3 path = rtk_unrotate(seen->root.rotation, falling);
    if (rtk_length(rtk_horizontal(path)) < 1)
        return (skate_controls){0};

    float off = rtk_heading_of(path.z < 0 ? rtk_negate(path) : path);
    return (skate_controls){.steer = rtk_clampf(SPIN_GAIN * off, -1, 1)};
}

bool skate_is_trapped(skate_tour *tour, const skate_publication *seen)
{
    bool left = rtk_distance(tour->anchor, seen->root.position) > TRAP_RADIUS;
    bool trapped = !left && ++tour->near_anchor > TRAP_TIME;
    if (left || trapped) {
        tour->anchor = seen->root.position;
        tour->near_anchor = 0;
    }
    return trapped;
}

bool skate_is_down(skate_tour *tour, const skate_publication *seen, uint32_t bail_rest)
{
    if (seen->state != SKATE_BAIL && seen->state != SKATE_TELEPORT)
        return false;

    skate_drop_goal(tour);
    tour->ollie_left = 0;
    tour->until_bail = seen->state_age == 0 ? skate_draw_wait(tour, bail_rest) : tour->until_bail;
    return true;
}

skate_input skate_with_ollie(skate_tour *tour, const skate_publication *seen, skate_input input)
{
    if (seen->state != SKATE_RIDING && tour->goal.kind == SKATE_HIT_RAIL)
        skate_drop_goal(tour);

    input.controls.ollie = tour->ollie_left > 0;
    tour->ollie_left -= tour->ollie_left > 0;
    return input;
}

skate_controls skate_pursue_goal(skate_tour *tour, const rtk_map *map,
                                 const skate_publication *seen)
{
    return tour->goal.kind == SKATE_HIT_RAIL ? hit_rail(tour, seen) : go_to_target(tour, map, seen);
}
