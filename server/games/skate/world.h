/* All that changes in a session, but for the pose and the pilot. A copy can be stepped on its own.
 */
#ifndef SKATE_WORLD_H
#define SKATE_WORLD_H

#include "motion/state.h"
#include "recovery/manager.h"

/* Plain data. */
typedef struct skate_world {
    uint32_t frame;
    skate_input input; /* that made this frame */
    skate_skater skater;
    skate_publication physical;
    skate_manager manager;
} skate_world;

/* Makes frame 0. */
void skate_world_begin(skate_world *world, const skate_level *level, enum skate_stance stance,
                       skate_decisions *decisions);

/* Commands, then physics, then the publication, then the checkpoint manager. */
void skate_world_step(skate_world *world, const skate_level *level, const skate_input *input,
                      skate_decisions *decisions);

#endif
