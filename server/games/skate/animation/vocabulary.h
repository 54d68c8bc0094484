/* What a skater's graph can read and do. The behaviors take `player->game` for a skate_animator. */
#ifndef SKATE_ANIMATION_VOCABULARY_H
#define SKATE_ANIMATION_VOCABULARY_H

#include "animation/animator.h"
#include "animation/behaviors.h"

extern const rtk_vocabulary skate_vocabulary;

/* Fills in the player's inputs from the publication and the flags. */
void skate_read_inputs(skate_animator *animator);

extern const rtk_behavior skate_reset_animation;
extern const rtk_behavior skate_reset_to_given_stance;
extern const rtk_behavior skate_set_bump_coefficients;
extern const rtk_behavior skate_set_run_out_parameters;
extern const rtk_behavior skate_plant_foot;
extern const rtk_behavior skate_follow_ragdoll;

#endif
