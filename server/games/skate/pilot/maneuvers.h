/* How the pilot rides at a goal, jumps and lands. Every revision does these alike. */
#ifndef SKATE_PILOT_MANEUVERS_H
#define SKATE_PILOT_MANEUVERS_H

#include "pilot/tour.h"

#define SKATE_PATIENCE SKATE_SECONDS(10) /* with a goal */
#define SKATE_STEEP_UP_Y 0.9f            /* of the deck's top; less is a ramp */

/* From `least` frames to twice that. */
uint32_t skate_draw_wait(skate_tour *tour, uint32_t least);

/* For a rider on level ground. Drops the goal once it is met, or blocked. */
skate_controls skate_pursue_goal(skate_tour *tour, const rtk_map *map,
                                 const skate_publication *seen);
void skate_drop_goal(skate_tour *tour);

/* Now and then, sets `blocked`. A wall past `distance` is no concern. */
void skate_look_ahead(skate_tour *tour, const rtk_map *map, const skate_publication *seen,
                      float distance);

/* Brakes in place of the controls, if that avoids someone. */
skate_controls skate_give_way(skate_tour *tour, skate_controls controls, const skate_crowd *crowd,
                              uint32_t frame, const skate_publication *seen);

/* In the air: turns the board, either end first, along the path that it will have coming down. */
skate_controls skate_straighten(const skate_publication *seen);

/* The rest are for every frame. This adds the ollie, if one is being wound up. */
skate_input skate_with_ollie(skate_tour *tour, const skate_publication *seen, skate_input input);

/* In a bail or a teleport, which end all plans, and put the next bail off by `bail_rest`. */
bool skate_is_down(skate_tour *tour, const skate_publication *seen, uint32_t bail_rest);

/* True once, when the skater has stayed in one place for too long. */
bool skate_is_trapped(skate_tour *tour, const skate_publication *seen);

#endif
