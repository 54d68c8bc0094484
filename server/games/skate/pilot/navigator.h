/* Takes the skater along the planner's paths: rides where that is safe, walks where it is not, and
 * waits for traffic. */
#ifndef SKATE_PILOT_NAVIGATOR_H
#define SKATE_PILOT_NAVIGATOR_H

#include "input.h"
#include "pilot/planner.h"
#include "publication.h"

#define SKATE_SECONDS(count) ((count)*SKATE_FRAME_RATE)

/* Plain data. Times are in frames. */
typedef struct skate_navigator {
    skate_path path;
    skate_memory memory;
    uint32_t until_plan;
    uint32_t stuck; /* since a waypoint was last reached */
    uint32_t waited;
    uint32_t must_walk;
    float pace; /* what it last asked for, in m/s */
    bool shut_in;
} skate_navigator;

/* What the pilot has to go by in a frame. */
typedef struct skate_view {
    const skate_level *level;
    skate_planner *planner;
    uint32_t frame;
    const skate_publication *seen;
} skate_view;

typedef struct skate_departure {
    rtk_vec3 position;
    float heading, speed;
} skate_departure;

/* For a skater who is riding or on foot. In each frame: keep track, extend the path if it is time
 * to, and follow it. To keep track drops a path that has been lost, or that leads nowhere. */
void skate_keep_track(skate_navigator *navigator, const skate_publication *seen);
bool skate_is_time_to_plan(const skate_navigator *navigator);
void skate_extend_path(skate_navigator *navigator, const skate_view *view);
skate_input skate_follow_path(skate_navigator *navigator, const skate_view *view);

/* How the skater will come to the end of the path. Without one, that is now. */
skate_departure skate_end_of_path(const skate_navigator *navigator, const skate_publication *seen);

/* When something else takes over. */
void skate_drop_path(skate_navigator *navigator);

/* Whether the path goes straight on over open ground for so many meters, clear of the crowd. */
bool skate_has_open_road(const skate_navigator *navigator, const skate_view *view, float length);

/* Whether the skater is on the path and in control, with nobody near who could change that. */
bool skate_is_on_track(const skate_navigator *navigator, const skate_view *view);

static inline rtk_vec3 skate_ground_under(const skate_publication *seen)
{
    return rtk_raise(seen->root.position, seen->state == SKATE_ON_FOOT ? 0 : -SKATE_DECK_HEIGHT);
}

/* The angle to turn by, toward the left. */
static inline float skate_bearing_to(const skate_publication *seen, rtk_vec3 point)
{
    return rtk_wrap_anglef(rtk_heading_of(rtk_sub(point, seen->root.position)) - seen->heading);
}

static inline skate_input skate_command_to(enum skate_action action)
{
    return (skate_input){.commands = {{.action = action}}, .command_count = 1};
}

#endif
