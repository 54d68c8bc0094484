#include "pilot/revision1/roam.h"

#include "pilot/maneuvers.h"

#define STALLED 0.1f
#define CLIMBING 0.2f /* of the speed */

/* The pilot keeps its line and lets the board run, and turns it only if it has come to a stop. */
static skate_controls run_on_ramp(skate_tour *tour, const rtk_map *map,
                                  const skate_publication *seen, bool steep)
{
    tour->coast -= tour->coast > 0;
    if (steep && tour->goal.kind == SKATE_HIT_RAMP)
        skate_drop_goal(tour);

    /* From below, the top of a ramp looks like a wall. */
    bool climbing = !steep || seen->velocity.y > CLIMBING * seen->speed;
    skate_look_ahead(tour, map, seen, climbing ? 0 : INFINITY);
    return (skate_controls){.push = tour->blocked ? 0 : 1,
                            .steer = seen->speed < STALLED ? 1 : 0,
                            .brake = tour->blocked ? 1 : 0};
}

static skate_controls ride(skate_tour *tour, const rtk_map *map, const skate_publication *seen)
{
    bool steep = rtk_quat_up(seen->root.rotation).y < SKATE_STEEP_UP_Y;
    if (steep || tour->coast > 0)
        return run_on_ramp(tour, map, seen, steep);

    if (tour->goal.kind != SKATE_NO_GOAL && tour->patience-- == 0)
        skate_drop_goal(tour);
    if (tour->goal.kind == SKATE_NO_GOAL) {
        tour->goal = skate_find_goal(map, skate_ground_under(seen), seen->heading, tour->failures++,
                                     &tour->random);
        tour->patience = SKATE_PATIENCE;
        tour->until_look = 0;
        return (skate_controls){.brake = 1};
    }
    return skate_pursue_goal(tour, map, seen);
}

skate_input skate_roam(skate_tour *tour, const skate_level *level, uint32_t frame,
                       const skate_publication *seen)
{
    if (skate_is_down(tour, seen, SKATE_SECONDS(30)))
        return (skate_input){0};
    if (skate_is_trapped(tour, seen))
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
        input.controls =
            skate_give_way(tour, ride(tour, &level->map, seen), &level->crowd, frame, seen);
    else if (seen->state == SKATE_AIR)
        input.controls = skate_straighten(seen);
    return skate_with_ollie(tour, seen, input);
}
