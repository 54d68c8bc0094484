#include "pilot/tour.h"

#include <string.h>

#include "motion/rider.h"
#include "physics/body.h"
#include "pilot/probe.h"
#include "pilot/stunt.h"

#define TOUR_STREAM 2
#define SECONDS(count) ((count)*SKATE_FRAME_RATE)

#define CRUISE_SPEED 5.0f /* m/s */
#define RAIL_SPEED 4.5f
#define CORNER_SPEED 1.5f
#define STALLED 0.1f
#define SPEED_SLACK 0.5f
#define SHARP_CORNER 0.6f /* rad off course */
#define STEERING_GAIN 3.0f
#define SPIN_GAIN 1.5f
#define ARRIVAL 1.2f    /* m */
#define PURSUIT 2.0f    /* m ahead on the run-up */
#define WORST_LINE 1.0f /* m off it, for an ollie to be worth trying */
#define STEEP_UP_Y 0.9f
#define CLIMBING 0.2f /* of the speed */

#define LOOK_INTERVAL 10
#define REACTION_TIME 0.25f /* s */
#define SURE_BRAKE 4.5f     /* m/s^2 */
#define LOOK_MARGIN 0.5f    /* m */
#define PATIENCE SECONDS(10)
#define COAST 30         /* frames, onto a ramp */
#define TRAP_RADIUS 5.0f /* m */
#define TRAP_TIME SECONDS(20)

#define STUNT_REST SECONDS(3)
#define SHAKEN SECONDS(120) /* without a stunt, after a bail that it did not mean */
#define BAIL_REST SECONDS(240)
#define NOTICE SECONDS(2)  /* of a jump or a teleport, which is longer than a forecast */
#define HANDOVER 2         /* waypoints before the path's end, where a stunt begins */
#define LONGEST_OLLIE 4.5f /* m */
#define SLOWEST_PLAY 2.5f  /* m/s */
#define FASTEST_WAYPOINT 6 /* frames */

static uint32_t draw_wait(skate_tour *tour, uint32_t least)
{
    return least + rtk_random_below(&tour->random, least);
}

void skate_tour_begin(skate_tour *tour, uint64_t seed)
{
    memset(tour, 0, sizeof *tour);
    tour->random = rtk_random_seed(seed, TOUR_STREAM);
    tour->until_ollie = draw_wait(tour, SECONDS(3));
    tour->until_bail = draw_wait(tour, SECONDS(15));
}

static void drop_goal(skate_tour *tour)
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
            drop_goal(tour);
    }
    return drive(seen, skate_bearing_to(seen, aim), RAIL_SPEED);
}

/* A wall past `distance` is no concern. */
static void look_ahead(skate_tour *tour, const rtk_map *map, const skate_publication *seen,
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
        tour->until_ollie = draw_wait(tour, SECONDS(5));
    }
}

static skate_controls go_to_target(skate_tour *tour, const rtk_map *map,
                                   const skate_publication *seen)
{
    skate_goal *goal = &tour->goal;
    float distance = rtk_length(rtk_horizontal(rtk_sub(goal->target, seen->root.position)));
    float bearing = skate_bearing_to(seen, goal->target);
    bool on_course = fabsf(bearing) < SHARP_CORNER / 4;
    look_ahead(tour, map, seen, distance);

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
        drop_goal(tour);
    }
    return drive(seen, bearing, speed);
}

/* The pilot keeps its line and lets the board run, and turns it only if it has come to a stop. */
static skate_controls run_on_ramp(skate_tour *tour, const rtk_map *map,
                                  const skate_publication *seen, bool steep)
{
    tour->coast -= tour->coast > 0;
    if (steep && tour->goal.kind == SKATE_HIT_RAMP)
        drop_goal(tour);

    /* From below, the top of a ramp looks like a wall. */
    bool climbing = !steep || seen->velocity.y > CLIMBING * seen->speed;
    look_ahead(tour, map, seen, climbing ? 0 : INFINITY);
    return (skate_controls){.push = tour->blocked ? 0 : 1,
                            .steer = seen->speed < STALLED ? 1 : 0,
                            .brake = tour->blocked ? 1 : 0};
}

static skate_controls ride(skate_tour *tour, const rtk_map *map, const skate_publication *seen)
{
    bool steep = rtk_quat_up(seen->root.rotation).y < STEEP_UP_Y;
    if (steep || tour->coast > 0)
        return run_on_ramp(tour, map, seen, steep);

    if (tour->goal.kind != SKATE_NO_GOAL && tour->patience-- == 0)
        drop_goal(tour);
    if (tour->goal.kind == SKATE_NO_GOAL) {
        tour->goal = skate_find_goal(map, skate_ground_under(seen), seen->heading, tour->failures++,
                                     &tour->random);
        tour->patience = PATIENCE;
        tour->until_look = 0;
        return drive(seen, 0, 0);
    }
    return tour->goal.kind == SKATE_HIT_RAIL ? hit_rail(tour, seen) : go_to_target(tour, map, seen);
}

static skate_controls give_way(skate_tour *tour, skate_controls controls, const skate_crowd *crowd,
                               uint32_t frame, const skate_publication *seen)
{
    if (frame % LOOK_INTERVAL == 0)
        tour->yielding = skate_must_yield(crowd, frame, seen);
    return tour->yielding ? (skate_controls){.steer = controls.steer, .brake = 1} : controls;
}

/* Turns the board, either end first, along the path that it will have on the way down. */
static skate_controls straighten(const skate_publication *seen)
{
    rtk_vec3 falling = seen->velocity;
    falling.y = -fabsf(falling.y);
    rtk_vec3 path = rtk_unrotate(seen->root.rotation, falling);
    if (rtk_length(rtk_horizontal(path)) < 1)
        return (skate_controls){0};

    float off = rtk_heading_of(path.z < 0 ? rtk_negate(path) : path);
    return (skate_controls){.steer = rtk_clampf(SPIN_GAIN * off, -1, 1)};
}

static bool is_trapped(skate_tour *tour, const skate_publication *seen)
{
    bool left = rtk_distance(tour->anchor, seen->root.position) > TRAP_RADIUS;
    bool trapped = !left && ++tour->near_anchor > TRAP_TIME;
    if (left || trapped) {
        tour->anchor = seen->root.position;
        tour->near_anchor = 0;
    }
    return trapped;
}

static bool is_down(skate_tour *tour, const skate_publication *seen, uint32_t bail_rest)
{
    if (seen->state != SKATE_BAIL && seen->state != SKATE_TELEPORT)
        return false;

    drop_goal(tour);
    tour->ollie_left = 0;
    tour->until_bail = seen->state_age == 0 ? draw_wait(tour, bail_rest) : tour->until_bail;
    return true;
}

static skate_input with_ollie(skate_tour *tour, const skate_publication *seen, skate_input input)
{
    if (seen->state != SKATE_RIDING && tour->goal.kind == SKATE_HIT_RAIL)
        drop_goal(tour);

    input.controls.ollie = tour->ollie_left > 0;
    tour->ollie_left -= tour->ollie_left > 0;
    return input;
}

skate_input skate_roam(skate_tour *tour, const skate_level *level, uint32_t frame,
                       const skate_publication *seen)
{
    if (is_down(tour, seen, SECONDS(30)))
        return (skate_input){0};
    if (is_trapped(tour, seen))
        return skate_command_to(SKATE_DO_TELEPORT);
    if (seen->state == SKATE_ON_FOOT)
        return seen->running_out ? (skate_input){0} : skate_command_to(SKATE_DO_STEP_ON);

    tour->until_ollie -= tour->until_ollie > 0;
    tour->until_bail -= tour->until_bail > 0;
    bool had_room = tour->has_room;
    tour->has_room = false;
    if (tour->until_bail == 0 && had_room)
        return skate_command_to(SKATE_DO_BAIL);

    skate_input input = {0};
    if (seen->state == SKATE_RIDING)
        input.controls = give_way(tour, ride(tour, &level->map, seen), &level->crowd, frame, seen);
    else if (seen->state == SKATE_AIR)
        input.controls = straighten(seen);
    return with_ollie(tour, seen, input);
}

static void end_stunt(skate_tour *tour, uint32_t rest)
{
    drop_goal(tour);
    tour->in_stunt = false;
    tour->coast = 0;
    tour->until_stunt = rtk_random_below(&tour->random, rest) + rest;
}

/* It is over once the goal is met or given up, and the board is back on level ground. */
static skate_controls do_stunt(skate_tour *tour, const skate_view *view)
{
    const skate_publication *seen = view->seen;
    bool steep = rtk_quat_up(seen->root.rotation).y < STEEP_UP_Y;
    bool has_goal = tour->goal.kind != SKATE_NO_GOAL;
    if (seen->state == SKATE_ON_FOOT || tour->patience-- == 0 ||
        (!has_goal && !steep && !tour->coast)) {
        end_stunt(tour, STUNT_REST);
        return (skate_controls){0};
    }
    if (steep || !has_goal) {
        tour->coast -= tour->coast > 0;
        drop_goal(tour);
        return (skate_controls){0};
    }

    tour->until_ollie = NOTICE;
    skate_controls controls = tour->goal.kind == SKATE_HIT_RAIL
                                  ? hit_rail(tour, seen)
                                  : go_to_target(tour, &view->level->map, seen);
    return give_way(tour, controls, &view->level->crowd, view->frame, seen);
}

/* A stunt is planned from the end of the path, like any other stretch, and waits until then. */
static void plan(skate_tour *tour, skate_navigator *navigator, const skate_view *view)
{
    const skate_path *path = &navigator->path;
    bool may_stunt = tour->until_stunt == 0 && skate_path_left(path) > HANDOVER &&
                     path->points[path->count - 1].going != SKATE_ON_FOOT_ONLY;
    if (may_stunt)
        tour->goal =
            skate_find_stunt(view, skate_end_of_path(navigator, view->seen), &tour->random);
    if (tour->goal.kind == SKATE_NO_GOAL)
        skate_extend_path(navigator, view);
}

static void begin_stunt(skate_tour *tour, skate_navigator *navigator)
{
    skate_drop_path(navigator);
    tour->in_stunt = true;
    tour->patience = 2 * PATIENCE;
    tour->until_look = 0;
}

/* Each is tried when its time comes, and put off if there is no room. Returns whether to bail. */
static bool play_on_path(skate_tour *tour, const skate_navigator *navigator, const skate_view *view)
{
    tour->until_bail -= tour->until_bail > 0;
    if (tour->until_ollie-- > 0)
        return false;

    tour->until_ollie = NOTICE;
    if (view->seen->state != SKATE_RIDING || view->seen->speed < SLOWEST_PLAY ||
        !skate_has_open_road(navigator, view, LONGEST_OLLIE))
        return false;
    if (tour->until_bail == 0)
        return true;

    tour->ollie_left = 1 + rtk_random_below(&tour->random, SKATE_FULL_WIND_UP / 2);
    tour->until_ollie = draw_wait(tour, SECONDS(4));
    return false;
}

static skate_input travel(skate_tour *tour, skate_navigator *navigator, const skate_view *view)
{
    skate_keep_track(navigator, view->seen);
    uint32_t left = skate_path_left(&navigator->path);
    if (left == 0)
        drop_goal(tour);
    if (tour->goal.kind == SKATE_NO_GOAL && skate_is_time_to_plan(navigator))
        plan(tour, navigator, view);

    skate_input input = skate_follow_path(navigator, view);
    if (tour->goal.kind != SKATE_NO_GOAL && left <= HANDOVER && view->seen->state == SKATE_RIDING &&
        input.command_count == 0)
        begin_stunt(tour, navigator);
    else if (play_on_path(tour, navigator, view))
        return skate_command_to(SKATE_DO_BAIL);
    return input;
}

/* The last resort, where there is no walking out. */
static bool is_time_to_leave(skate_tour *tour, skate_navigator *navigator,
                             const skate_publication *seen)
{
    if ((is_trapped(tour, seen) || navigator->shut_in) && tour->until_leaving == 0)
        tour->until_leaving = NOTICE;
    navigator->shut_in = false;
    return tour->until_leaving > 0 && --tour->until_leaving == 0;
}

skate_input skate_tour_decide(skate_tour *tour, skate_navigator *navigator, const skate_view *view)
{
    const skate_publication *seen = view->seen;
    tour->until_stunt -= tour->until_stunt > 0;
    if (seen->state == SKATE_BAIL && seen->state_age == 0)
        end_stunt(tour, tour->until_bail > 0 ? SHAKEN : STUNT_REST);
    if (seen->state == SKATE_TELEPORT) {
        tour->in_stunt = false;
        tour->until_leaving = 0;
        skate_drop_path(navigator);
    }
    if (is_down(tour, seen, BAIL_REST))
        return (skate_input){0};
    if (is_time_to_leave(tour, navigator, seen))
        return skate_command_to(SKATE_DO_TELEPORT);

    skate_input input = {0};
    if (seen->state == SKATE_AIR)
        input.controls = straighten(seen);
    else if (seen->state != SKATE_GRIND && tour->in_stunt)
        input.controls = do_stunt(tour, view);
    else if (seen->state != SKATE_GRIND)
        input = travel(tour, navigator, view);
    return with_ollie(tour, seen, input);
}

bool skate_keeps_to_path(const skate_tour *tour, const skate_navigator *navigator, uint32_t frames)
{
    uint32_t left = skate_path_left(&navigator->path);
    return left > 0 &&
           (tour->goal.kind == SKATE_NO_GOAL || left > HANDOVER + frames / FASTEST_WAYPOINT);
}

bool skate_may_jump(const skate_tour *tour, uint32_t frames)
{
    return tour->ollie_left > 0 || tour->until_ollie < frames;
}
