/* The part of a player's step that is not the graph: blending the trees that are playing. */
#ifndef KIT_ANIMATION_LAYERS_H
#define KIT_ANIMATION_LAYERS_H

#include "animation/player.h"

/* Moves every layer's phase and fade on by a frame. */
void rtk_layers_advance(rtk_player *player);

/* Works out the player's mixes, layer weights, attributes and pose. */
void rtk_layers_blend(rtk_player *player);

#endif
