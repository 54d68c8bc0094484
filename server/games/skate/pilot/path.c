#include "pilot/path.h"

#include <string.h>

#include "collision/shapes.h"

/* In m/s. A wall that is met at the fastest of them is a bump, and not yet a bail. */
#define OPEN_PACE 4.2f
#define NARROW_PACE 2.8f
#define WALKING_PACE 1.8f /* slow enough to step off without running out */
#define SLOWEST_PACE 1.0f
#define BEND_PACE 5.2f /* less BEND_COST for each radian of a bend */
#define BEND_COST 2.0f
#define BEND_SPAN 3     /* waypoints on each side, over which a bend is measured */
#define EASY_BRAKE 2.2f /* m/s^2, which is left even downhill */
#define REACHED 0.3f    /* m */
#define OPEN_CUT 0.45f  /* m by which a corner may be cut */
#define TIGHTEST_CUT 0.2f

float skate_pace_of(enum skate_going going)
{
    if (going == SKATE_OPEN)
        return OPEN_PACE;
    return going == SKATE_NARROW ? NARROW_PACE : WALKING_PACE;
}

void skate_path_shed(skate_path *path)
{
    path->count -= path->next;
    memmove(path->points, path->points + path->next, path->count * sizeof path->points[0]);
    path->next = 0;
}

static float bend_at(const skate_path *path, uint32_t index)
{
    if (index == 0 || index + 1 == path->count)
        return 0;

    rtk_vec3 before = path->points[index > BEND_SPAN ? index - BEND_SPAN : 0].position;
    rtk_vec3 here = path->points[index].position;
    rtk_vec3 after = skate_path_ahead(path, index - path->next + BEND_SPAN)->position;
    return fabsf(rtk_wrap_anglef(rtk_heading_of(rtk_sub(after, here)) -
                                 rtk_heading_of(rtk_sub(here, before))));
}

void skate_path_set_paces(skate_path *path)
{
    for (uint32_t i = path->count; i-- > path->next;) {
        skate_waypoint *point = &path->points[i];
        float braked = SLOWEST_PACE;
        if (i + 1 < path->count) {
            float distance = skate_level_distance(point->position, point[1].position);
            braked = sqrtf(point[1].pace * point[1].pace + 2 * EASY_BRAKE * distance);
        }
        float cornering = rtk_maxf(BEND_PACE - BEND_COST * bend_at(path, i), SLOWEST_PACE);
        point->pace = rtk_minf(rtk_minf(skate_pace_of(point->going), cornering), braked);
    }
}

bool skate_path_advance(skate_path *path, rtk_vec3 position)
{
    uint32_t first = path->next;
    while (skate_path_left(path) > 0) {
        float to_next = skate_level_distance(skate_path_ahead(path, 0)->position, position);
        float to_later = skate_level_distance(skate_path_ahead(path, 1)->position, position);
        if (to_next > REACHED && to_next <= to_later)
            break;
        path->next++;
    }
    return path->next > first;
}

static bool cuts_a_corner(const skate_path *path, rtk_vec3 position, uint32_t ahead)
{
    rtk_segment line = {rtk_horizontal(position),
                        rtk_horizontal(skate_path_ahead(path, ahead)->position)};
    for (uint32_t i = 1; i < ahead; i++) {
        const skate_waypoint *point = skate_path_ahead(path, i);
        rtk_vec3 passed = rtk_horizontal(point->position);
        float cut = point->going == SKATE_ON_FOOT_ONLY ? TIGHTEST_CUT : OPEN_CUT;
        if (rtk_distance(rtk_nearest_on_segment(line, passed), passed) > cut)
            return true;
    }
    return false;
}

rtk_vec3 skate_path_aim(const skate_path *path, rtk_vec3 position, float reach)
{
    uint32_t ahead = 0;
    while (ahead + 1 < skate_path_left(path) &&
           skate_level_distance(skate_path_ahead(path, ahead + 1)->position, position) <= reach &&
           !cuts_a_corner(path, position, ahead + 1))
        ahead++;
    return skate_path_ahead(path, ahead)->position;
}

uint32_t skate_path_rideable(const skate_path *path, uint32_t most)
{
    uint32_t count = 0;
    while (count < most && skate_path_ahead(path, count)->going != SKATE_ON_FOOT_ONLY)
        count++;
    return count;
}
