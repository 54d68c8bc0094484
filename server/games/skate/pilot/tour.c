#include "pilot/tour.h"

#include <string.h>

#include "motion/rider.h"
#include "pilot/maneuvers.h"
#include "pilot/stunt.h"

#define TOUR_STREAM 2
#define STUNT_REST SKATE_SECONDS(3)
#define SHAKEN SKATE_SECONDS(120) /* without a stunt, after a bail that it did not mean */
#define BAIL_REST SKATE_SECONDS(240)
#define NOTICE SKATE_SECONDS(2) /* of a jump or a teleport, which is longer than a forecast */
#define HANDOVER 2              /* waypoints before the path's end, where a stunt begins */
#define LONGEST_OLLIE 4.5f      /* m */
#define SLOWEST_PLAY 2.5f       /* m/s */
#define FASTEST_WAYPOINT 6      /* frames */

void skate_tour_begin(skate_tour *tour, uint64_t seed)
{
    memset(tour, 0, sizeof *tour);
    tour->random = rtk_random_seed(seed, TOUR_STREAM);
    tour->until_ollie = skate_draw_wait(tour, SKATE_SECONDS(3));
    tour->until_bail = skate_draw_wait(tour, SKATE_SECONDS(15));
}

static void end_stunt(skate_tour *tour, uint32_t rest)
{
    skate_drop_goal(tour);
    tour->in_stunt = false;
    tour->coast = 0;
    tour->until_stunt = rtk_random_below(&tour->random, rest) + rest;
}

/* It is over once the goal is met or given up, and the board is back on level ground. */
static skate_controls do_stunt(skate_tour *tour, const skate_view *view)
{
    const skate_publication *seen = view->seen;
    bool steep = rtk_quat_up(seen->root.rotation).y < SKATE_STEEP_UP_Y;
    bool has_goal = tour->goal.kind != SKATE_NO_GOAL;
    if (seen->state == SKATE_ON_FOOT || tour->patience-- == 0 ||
        (!has_goal && !steep && !tour->coast)) {
        end_stunt(tour, STUNT_REST);
        return (skate_controls){0};
    }
    if (steep || !has_goal) {
        tour->coast -= tour->coast > 0;
        skate_drop_goal(tour);
        return (skate_controls){0};
    }

    tour->until_ollie = NOTICE;
    skate_controls controls = skate_pursue_goal(tour, &view->level->map, seen);
    return skate_give_way(tour, controls, &view->level->crowd, view->frame, seen);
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
    tour->patience = 2 * SKATE_PATIENCE;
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
    tour->until_ollie = skate_draw_wait(tour, SKATE_SECONDS(4));
    return false;
}

static skate_input travel(skate_tour *tour, skate_navigator *navigator, const skate_view *view)
{
    skate_keep_track(navigator, view->seen);
    uint32_t left = skate_path_left(&navigator->path);
    if (left == 0)
        skate_drop_goal(tour);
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
    if ((skate_is_trapped(tour, seen) || navigator->shut_in) && tour->until_leaving == 0)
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
    if (skate_is_down(tour, seen, BAIL_REST))
        return (skate_input){0};
    if (is_time_to_leave(tour, navigator, seen))
        return skate_command_to(SKATE_DO_TELEPORT);

    skate_input input = {0};
    if (seen->state == SKATE_AIR)
        input.controls = skate_straighten(seen);
    else if (seen->state != SKATE_GRIND && tour->in_stunt)
        input.controls = do_stunt(tour, view);
    else if (seen->state != SKATE_GRIND)
        input = travel(tour, navigator, view);
    return skate_with_ollie(tour, seen, input);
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
