#include "pilot/navigator.h"

#include <string.h>

#include "map/survey.h"

#define LEAST_PATH 16 /* waypoints, so that there is always room to brake */
#define PLAN_INTERVAL 15
#define OFF_THE_PATH 1.8f  /* m */
#define HIGHEST_ROLL 0.35f /* m up to the next waypoint; more is the top of a ledge */
#define PATIENCE SKATE_SECONDS(3)
#define WALK_OUT SKATE_SECONDS(4)

#define STEP_OFF_WITHIN 2 /* waypoints */
#define WORTH_RIDING 8
#define FASTEST_STEP_OFF 2.2f /* m/s */
#define FASTEST_RUN_OUT 4.0f
#define STEEPEST_BRAKING 0.94f /* Y of the deck's top */
#define WALKING_REACH 1.0f     /* m ahead that it steers for */
#define RIDING_REACH 1.2f
#define REACH_TIME 0.35f /* s */
#define STEERING_GAIN 3.0f
#define SPEED_GAIN 2.0f
#define SPEED_SLACK 0.2f /* m/s */
#define OVER_PACE 0.6f
#define ON_COURSE 0.3f  /* rad */
#define SHARP_TURN 1.3f /* at which it stops, and turns on the spot */

#define PEDESTRIAN_RANGE 4.0f /* m */
#define PEDESTRIAN_PACE 2.5f  /* m/s */
#define LANE_IN_SIGHT 10      /* waypoints */
#define VEHICLE_BERTH 2.0f    /* m */
#define KERB 0.6f             /* m before a lane, at which to wait */
#define SURE_BRAKE 3.0f       /* m/s^2 */
#define CROSSING_FRAMES 20    /* for each waypoint, from a standstill */
#define CROSSING_MARGIN 45
#define TRAFFIC_STEP 15
#define LONGEST_WAIT SKATE_SECONDS(12)

void skate_drop_path(skate_navigator *navigator)
{
    navigator->path.count = navigator->path.next = 0;
    navigator->until_plan = 0;
    navigator->stuck = 0;
}

skate_departure skate_end_of_path(const skate_navigator *navigator, const skate_publication *seen)
{
    const skate_path *path = &navigator->path;
    if (skate_path_left(path) == 0)
        return (skate_departure){skate_ground_under(seen), seen->heading, seen->speed};

    const skate_waypoint *last = &path->points[path->count - 1];
    rtk_vec3 before = path->count > 2 ? last[-2].position : seen->root.position;
    return (skate_departure){last->position, rtk_heading_of(rtk_sub(last->position, before)),
                             skate_pace_of(last->going)};
}

bool skate_is_time_to_plan(const skate_navigator *navigator)
{
    return navigator->until_plan == 0 && skate_path_left(&navigator->path) < LEAST_PATH;
}

void skate_extend_path(skate_navigator *navigator, const skate_view *view)
{
    skate_departure from = skate_end_of_path(navigator, view->seen);
    rtk_vec3 velocity = rtk_scale(rtk_heading_forward(from.heading), rtk_maxf(from.speed, 1));
    enum skate_plan plan = skate_plan_ahead(view->planner, &navigator->memory, from.position,
                                            velocity, &navigator->path);
    navigator->until_plan = PLAN_INTERVAL;
    navigator->shut_in = plan == SKATE_SHUT_IN;
    if (plan == SKATE_NOTHING_NEW || plan == SKATE_SHUT_IN)
        memset(navigator->memory.visited, 0, sizeof navigator->memory.visited);
}

/* A rider who gets nowhere tries on foot. A walker who gets nowhere looks for another way. */
void skate_keep_track(skate_navigator *navigator, const skate_publication *seen)
{
    skate_path *path = &navigator->path;
    rtk_vec3 position = skate_ground_under(seen);
    skate_note_visit(&navigator->memory, position);
    navigator->until_plan -= navigator->until_plan > 0;
    navigator->must_walk -= navigator->must_walk > 0;
    navigator->stuck = skate_path_advance(path, position) ? 0 : navigator->stuck + 1;

    rtk_vec3 next = skate_path_left(path) ? skate_path_ahead(path, 0)->position : position;
    float highest =
        seen->state == SKATE_RIDING && skate_path_left(path) && skate_path_rideable(path, 1)
            ? HIGHEST_ROLL
            : OFF_THE_PATH / 2;
    bool gave_up = navigator->stuck > PATIENCE;
    if (gave_up && seen->state == SKATE_ON_FOOT)
        skate_note_snag(&navigator->memory, next);
    if (gave_up)
        navigator->must_walk = WALK_OUT;
    if (gave_up || skate_level_distance(next, position) > OFF_THE_PATH ||
        next.y - position.y > highest)
        skate_drop_path(navigator);
}

static bool is_anyone_near(const skate_view *view, rtk_vec3 point, float range)
{
    const skate_crowd *crowd = &view->level->crowd;
    rtk_box near = rtk_box_grow((rtk_box){point, point}, range);
    for (const skate_route *route = crowd->routes; route < crowd->routes + crowd->count; route++) {
        if (rtk_boxes_overlap(&route->swept, &near) &&
            rtk_distance(skate_route_body(route, view->frame).frame.position, point) < range)
            return true;
    }
    return false;
}

/* Whether a vehicle comes by some waypoints before a skater who sets out now is past them. */
static bool is_traffic_coming(const skate_path *path, uint32_t first, uint32_t end,
                              const skate_view *view)
{
    const skate_crowd *crowd = &view->level->crowd;
    rtk_segment crossing = {skate_path_ahead(path, first)->position,
                            skate_path_ahead(path, end)->position};
    uint32_t frames = end * CROSSING_FRAMES + CROSSING_MARGIN;
    for (const skate_route *route = crowd->routes; route < crowd->routes + crowd->count; route++) {
        for (uint32_t ahead = 0; route->vehicle && ahead < frames; ahead += TRAFFIC_STEP) {
            rtk_vec3 then = skate_route_body(route, view->frame + ahead).frame.position;
            if (rtk_distance(rtk_nearest_on_segment(crossing, then), then) < VEHICLE_BERTH)
                return true;
        }
    }
    return false;
}

/* Vehicles yield to nobody, so a lane is entered only if it can be crossed, and then never stopped
 * in. */
static float pace_for_traffic(skate_navigator *navigator, const skate_view *view)
{
    const skate_path *path = &navigator->path;
    uint32_t first = 0;
    while (first < LANE_IN_SIGHT && !skate_path_ahead(path, first)->in_lane)
        first++;
    uint32_t end = first;
    while (end < skate_path_left(path) && skate_path_ahead(path, end)->in_lane)
        end++;

    bool inside = first == 0 && navigator->waited == 0;
    if (inside || first == LANE_IN_SIGHT || !is_traffic_coming(path, first, end, view)) {
        navigator->waited = 0;
        return FLT_MAX;
    }

    rtk_vec3 lane = skate_path_ahead(path, first)->position;
    navigator->stuck = 0;
    if (++navigator->waited > LONGEST_WAIT) {
        skate_note_snag(&navigator->memory, lane);
        navigator->stuck = PATIENCE;
    }
    float room = skate_level_distance(lane, view->seen->root.position) - KERB;
    return sqrtf(2 * SURE_BRAKE * rtk_maxf(room, 0));
}

static float share_for_turn(float bearing)
{
    return rtk_clampf((SHARP_TURN - fabsf(bearing)) / (SHARP_TURN - ON_COURSE), 0, 1);
}

static bool may_step_on(const skate_navigator *navigator, const skate_view *view, float bearing)
{
    const skate_publication *seen = view->seen;
    rtk_hit ground;
    return navigator->must_walk == 0 && !seen->running_out && fabsf(bearing) < ON_COURSE &&
           seen->state_age > PLAN_INTERVAL &&
           skate_path_rideable(&navigator->path, WORTH_RIDING) == WORTH_RIDING &&
           rtk_mesh_cast_down(&view->level->map.world,
                              rtk_raise(seen->root.position, RTK_STEP_HEIGHT), 2 * RTK_STEP_HEIGHT,
                              &ground) &&
           ground.normal.y >= STEEPEST_BRAKING;
}

static skate_input walk(skate_navigator *navigator, const skate_view *view)
{
    const skate_path *path = &navigator->path;
    const skate_publication *seen = view->seen;
    float bearing =
        skate_bearing_to(seen, skate_path_aim(path, seen->root.position, WALKING_REACH));
    navigator->pace =
        rtk_minf(FASTEST_STEP_OFF * share_for_turn(2 * bearing), pace_for_traffic(navigator, view));

    skate_input input = {0};
    if (may_step_on(navigator, view, bearing))
        input = skate_command_to(SKATE_DO_STEP_ON);
    input.controls.push = navigator->pace / FASTEST_STEP_OFF;
    input.controls.steer = rtk_clampf(STEERING_GAIN * bearing, -1, 1);
    return input;
}

/* Where the brake cannot win, it is better to run it out at once. */
static skate_input step_off(const skate_publication *seen)
{
    float level = rtk_quat_up(seen->root.rotation).y;
    bool now = level >= RTK_STEEPEST_FOOTING &&
               seen->speed <= (level < STEEPEST_BRAKING ? FASTEST_RUN_OUT : FASTEST_STEP_OFF);
    return now ? skate_command_to(SKATE_DO_STEP_OFF) : (skate_input){.controls.brake = 1};
}

static skate_input ride(skate_navigator *navigator, const skate_view *view)
{
    const skate_path *path = &navigator->path;
    const skate_publication *seen = view->seen;
    if (navigator->must_walk || skate_path_rideable(path, STEP_OFF_WITHIN) < STEP_OFF_WITHIN)
        return step_off(seen);

    rtk_vec3 position = seen->root.position;
    float reach = RIDING_REACH + REACH_TIME * seen->speed;
    float bearing = skate_bearing_to(seen, skate_path_aim(path, position, reach));
    float pace = skate_path_ahead(path, 0)->pace * share_for_turn(bearing);
    if (is_anyone_near(view, position, PEDESTRIAN_RANGE) && !skate_path_ahead(path, 0)->in_lane)
        pace = rtk_minf(pace, PEDESTRIAN_PACE);
    pace = navigator->pace = rtk_minf(pace, pace_for_traffic(navigator, view));

    float excess = seen->speed - pace;
    return (skate_input){
        .controls = {
            .push = rtk_clampf(-SPEED_GAIN * excess, 0, 1),
            .steer = rtk_clampf(STEERING_GAIN * bearing, -1, 1),
            .brake = pace > 0 ? rtk_clampf(SPEED_GAIN * (excess - SPEED_SLACK), 0, 1) : 1,
        }};
}

/* With no path, a rider stops. A walker goes about in arcs, to find a footing. */
static skate_input grope(const skate_navigator *navigator, const skate_view *view)
{
    if (view->seen->state == SKATE_RIDING)
        return navigator->must_walk ? step_off(view->seen) : (skate_input){.controls.brake = 1};

    bool turning = view->frame / SKATE_FRAME_RATE % 2;
    return (skate_input){.controls = {.push = turning ? 0 : 0.3f, .steer = turning ? 0.6f : 0}};
}

skate_input skate_follow_path(skate_navigator *navigator, const skate_view *view)
{
    navigator->pace = 0;
    if (skate_path_left(&navigator->path) == 0)
        return grope(navigator, view);
    return view->seen->state == SKATE_ON_FOOT ? walk(navigator, view) : ride(navigator, view);
}

bool skate_has_open_road(const skate_navigator *navigator, const skate_view *view, float length)
{
    const skate_path *path = &navigator->path;
    rtk_vec3 from = skate_ground_under(view->seen);
    rtk_vec3 to = rtk_add_scaled(from, rtk_heading_forward(view->seen->heading), length);
    uint32_t ahead = (uint32_t)rtk_to_int(length / RTK_SPOT_SPACING);
    return skate_path_left(path) > ahead && skate_path_rideable(path, ahead) == ahead &&
           rtk_distance(skate_path_aim(path, from, length), to) < WALKING_REACH &&
           !is_anyone_near(view, from, length + PEDESTRIAN_RANGE) &&
           skate_is_open_line(view->planner, from, to);
}

bool skate_is_on_track(const skate_navigator *navigator, const skate_view *view)
{
    const skate_path *path = &navigator->path;
    const skate_publication *seen = view->seen;
    if (skate_path_left(path) < LEAST_PATH - 2)
        return false;

    const skate_waypoint *next = skate_path_ahead(path, 0);
    bool in_control = seen->state == SKATE_ON_FOOT ? !seen->running_out && !seen->contact_correction
                                                   : seen->speed < next->pace + OVER_PACE;
    return in_control && navigator->stuck < PATIENCE / 2 && navigator->waited < LONGEST_WAIT / 2 &&
           rtk_distance(next->position, skate_ground_under(seen)) < OFF_THE_PATH / 2 &&
           !is_anyone_near(view, seen->root.position, PEDESTRIAN_RANGE);
}
