#include "reach.h"

static const camera_limits no_limits = {INT32_MIN, INT32_MAX, false};

/* The camera's limits change with the stage, so they only count in a fight that must last. */
static camera_limits lasting_limits(const observation *seen)
{
    const arsenal *arms = &seen->ship.arsenal;
    int32_t most_wounds = arsenal_most_wounds(arms, arms->mounts, MAX_HORIZON);
    for (int32_t i = 0; seen->camera.arena && i < seen->body_count; i++) {
        if (kind_has(seen->bodies[i].kind, TRAIT_GUARDED) && seen->bodies[i].health > most_wounds)
            return seen->camera;
    }
    return no_limits;
}

/* Cuts off what lies beyond a wall that the ship has no time to fly around. */
static box within_walls(box reach, point from, const walls *around)
{
    box room = walls_enclosure(around, from, reach);
    return box_intersection(reach, box_grown(room, (point){-SHIP_HALF, -SHIP_HALF}));
}

static void predict_camera(prediction *future, flight from, camera_limits limits, int32_t ahead)
{
    /* The camera retreats only once the ship has got to the bottom edge. */
    int32_t frames = ahead + 1;
    int32_t retreat = from.at.y + frames * SHIP_SPEED - BOTTOM_EDGE - from.scroll;
    int32_t least = from.scroll - frames * CAMERA_ADVANCE;
    int32_t most = from.scroll + clamp(retreat, 0, frames * CAMERA_RETREAT);
    future->least_scroll[ahead] = greater(least, lesser(limits.least_scroll, from.scroll));
    future->most_scroll[ahead] = lesser(most, greater(limits.most_scroll, from.scroll));
}

static box camera_step(const prediction *future, int32_t scroll, int32_t ahead)
{
    int32_t least_before = ahead > 0 ? future->least_scroll[ahead - 1] : scroll;
    int32_t most_before = ahead > 0 ? future->most_scroll[ahead - 1] : scroll;
    return (box){0, greater(future->least_scroll[ahead] - most_before, -CAMERA_ADVANCE), 0,
                 lesser(future->most_scroll[ahead] - least_before, CAMERA_RETREAT)};
}

void reach_predict(prediction *future, const observation *seen)
{
    flight from = seen->ship.flight;
    bool loose = seen->revision == REVISION_FIRST;
    camera_limits limits = loose ? no_limits : lasting_limits(seen);

    for (int32_t ahead = 0; ahead < MAX_HORIZON; ahead++) {
        int32_t range = (ahead + 1) * SHIP_SPEED;
        int32_t drift = limits.arena ? 0 : (ahead + 1) * CAMERA_ADVANCE;
        predict_camera(future, from, limits, ahead);

        box reach = {
            greater(from.at.x - range, SHIP_HALF),
            greater(from.at.y - range - drift, future->least_scroll[ahead] + TOP_EDGE),
            lesser(from.at.x + range, SCREEN_WIDTH - SHIP_HALF),
            lesser(from.at.y + range, future->most_scroll[ahead] + BOTTOM_EDGE),
        };
        future->reach[ahead] = loose ? reach : within_walls(reach, from.at, &seen->walls);
        future->camera_step[ahead] = loose ? (box){0, -CAMERA_RETREAT, 0, CAMERA_RETREAT}
                                           : camera_step(future, from.scroll, ahead);
    }
}
