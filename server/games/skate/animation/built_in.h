/* The animation set that the game has when it is given no file. */
#ifndef SKATE_ANIMATION_BUILT_IN_H
#define SKATE_ANIMATION_BUILT_IN_H

#include "animation/arena.h"
#include "animation/source.h"

/* Parameters, trees and states: all but the skeleton, the clips and the bump space. */
extern const rtk_animation_source skate_motion_graph;

/* The whole set, in the arena, to be linked like one from a file. NULL if memory ran out. */
const rtk_animation_source *skate_built_in_animation(rtk_arena *arena);

#endif
