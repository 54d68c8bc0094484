/* Blend trees, and the mix of clips that a tree comes to for given parameters. */
#ifndef KIT_ANIMATION_TREE_H
#define KIT_ANIMATION_TREE_H

#include "animation/blend_space.h"
#include "animation/clip.h"

enum {
    RTK_MAX_TREE_DEPTH = 8,
    RTK_MAX_MIX_NODES = 64, /* trees and clips that contribute at once, from one root */
    RTK_MAX_ATTRIBUTES = 32,
};

typedef enum rtk_tree_type {
    RTK_TREE_CLIP,
    RTK_TREE_BLEND,  /* two children; the parameter, held to 0..1, is the second's share */
    RTK_TREE_SELECT, /* the child whose number is nearest the parameter */
    RTK_TREE_SPACE,
} rtk_tree_type;

typedef struct rtk_blend_tree rtk_blend_tree;
struct rtk_blend_tree {
    const char *name;
    rtk_tree_type type;
    const rtk_clip *clip;
    uint32_t parameters[RTK_MAX_DIMENSIONS];
    const rtk_blend_tree **children;
    uint32_t child_count;
    rtk_blend_space space;
};

typedef struct rtk_mix_node {
    const rtk_blend_tree *tree;
    uint32_t child_count; /* of those that contribute; 0 for a clip */
    float weight;         /* among its parent's children */
    float share;          /* of the whole mix */
} rtk_mix_node;

/* What contributes, each node before its children. All of its clips are at one phase, from 0 to 1:
 * a clip's time is the phase times its own length. */
typedef struct rtk_mix {
    float length; /* the weighted sum of the clips' lengths */
    bool looping; /* all of the clips loop */
    uint32_t count;
    rtk_mix_node nodes[RTK_MAX_MIX_NODES];
} rtk_mix;

typedef struct rtk_attribute_values {
    uint32_t present; /* a bit for each attribute; the others' values are 0 */
    float values[RTK_MAX_ATTRIBUTES];
} rtk_attribute_values;

void rtk_mix_tree(const rtk_blend_tree *tree, const float *parameters, rtk_mix *mix);

void rtk_mix_pose(const rtk_mix *mix, float phase, uint32_t joint_count, rtk_joint_pose *pose);

/* The attributes that every contributing clip has, scaled by weight and added up. */
void rtk_mix_attributes(const rtk_mix *mix, float phase, rtk_attribute_values *attributes);

#endif
