/* The animation's channels. Their labels, and some of their fields, come from the set in use. */
#ifndef SKATE_ANIMATION_CHANNELS_H
#define SKATE_ANIMATION_CHANNELS_H

#include <retick/game.h>

#include "animation/animator.h"

enum {
    SKATE_ANIMATION_CHANNELS = 4
};

typedef struct skate_graph_row {
    uint32_t state;
    float phase;
    bool mirrored;
    float parameters[RTK_MAX_PARAMETERS]; /* each is a field under its own name */
    float attributes[RTK_MAX_ATTRIBUTES]; /* likewise */
} skate_graph_row;

typedef struct skate_blend_row {
    uint8_t layer; /* 0 for the state's own tree; the higher, the longer it has been fading out */
    uint16_t clip;
    float weight;
    float time;
} skate_blend_row;

typedef struct skate_pose_row {
    int16_t joint;
    int16_t parent;
    rtk_quat rotation;
    rtk_vec3 position;
} skate_pose_row;

/* Fills in the channels, whose tables live as long as the animator. False if memory ran out. */
bool skate_describe_animation(skate_animator *animator, rtk_channel *channels);

/* After a step, with the same publication. `first` is the index of the first of the channels. */
void skate_publish_animation(const skate_animator *animator, const skate_publication *physical,
                             rtk_host *host, uint32_t first);

#endif
