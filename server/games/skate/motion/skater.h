/* The skater's physics, a frame at a time: which way of moving applies, and what changes it. */
#ifndef SKATE_MOTION_SKATER_H
#define SKATE_MOTION_SKATER_H

#include "motion/state.h"

#define SKATE_LONGEST_AIR 240 /* frames, after which the skater bails */

/* A new skater, or one reset by a teleport: at rest, and set down if the ground is near. */
void skate_skater_place(skate_skater *skater, const rtk_map *map, skate_reply place);

/* Takes effect at once. A command that makes no sense in the present state is ignored, and so are
 * those about the marker, which is not the physics' to know. */
void skate_skater_obey(skate_skater *skater, const skate_level *level, skate_command command);

/* Asks where to go. The request is published in this frame. Ignored during a teleport. */
void skate_skater_request(skate_skater *skater, enum skate_request request, uint16_t destination);

/* Opens a frame, before any command. `reply` answers the request of the frame before, if any. */
void skate_skater_begin_frame(skate_skater *skater, const rtk_map *map, const skate_reply *reply);

/* After the commands: the frame's sixtieth of a second. */
void skate_skater_move(skate_skater *skater, const skate_level *level, skate_controls controls,
                       uint32_t frame);

void skate_skater_publish(const skate_skater *skater, skate_publication *physical);

#endif
