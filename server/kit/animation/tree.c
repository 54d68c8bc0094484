#include "animation/tree.h"

static rtk_weights only(uint32_t child)
{
    return (rtk_weights){.count = 1, .children = {child}, .weights = {1}};
}

static rtk_weights blend_weights(float share)
{
    if (share <= 0 || share >= 1)
        return only(share >= 1);
    return (rtk_weights){.count = 2, .children = {0, 1}, .weights = {1 - share, share}};
}

static rtk_weights child_weights(const rtk_blend_tree *tree, const float *parameters)
{
    float point[RTK_MAX_DIMENSIONS];
    for (int axis = 0; axis < RTK_MAX_DIMENSIONS; axis++)
        point[axis] = parameters[tree->parameters[axis]];

    if (tree->type == RTK_TREE_BLEND)
        return blend_weights(point[0]);
    if (tree->type == RTK_TREE_SELECT)
        return only((uint32_t)rtk_clampf(point[0] + 0.5f, 0, (float)tree->child_count - 1));
    return rtk_blend_space_weights(&tree->space, point);
}

static void add_node(rtk_mix *mix, rtk_mix_node added, const float *parameters)
{
    const rtk_blend_tree *tree = added.tree;
    rtk_mix_node *node = &mix->nodes[mix->count++];
    *node = added;

    if (tree->type == RTK_TREE_CLIP) {
        mix->length += added.share * tree->clip->length;
        mix->looping = mix->looping && tree->clip->looping;
        return;
    }

    rtk_weights chosen = child_weights(tree, parameters);
    node->child_count = chosen.count;
    for (uint32_t i = 0; i < chosen.count; i++) {
        rtk_mix_node child = {.tree = tree->children[chosen.children[i]],
                              .weight = chosen.weights[i],
                              .share = added.share * chosen.weights[i]};
        add_node(mix, child, parameters);
    }
}

void rtk_mix_tree(const rtk_blend_tree *tree, const float *parameters, rtk_mix *mix)
{
    mix->length = 0;
    mix->looping = true;
    mix->count = 0;
    add_node(mix, (rtk_mix_node){.tree = tree, .weight = 1, .share = 1}, parameters);
}

/* Poses a node and its children, and returns the node that follows them. */
static const rtk_mix_node *pose_node(const rtk_mix_node *node, float phase, uint32_t joint_count,
                                     rtk_joint_pose *pose)
{
    const rtk_blend_tree *tree = node->tree;
    const rtk_mix_node *first = node + 1;
    if (tree->type == RTK_TREE_CLIP) {
        rtk_clip_sample(tree->clip, joint_count, phase * tree->clip->length, pose);
        return first;
    }

    const rtk_mix_node *next = pose_node(first, phase, joint_count, pose);
    if (node->child_count == 1)
        return next;

    rtk_joint_pose other[RTK_MAX_JOINTS];
    if (tree->type == RTK_TREE_BLEND) {
        float share = next->weight;
        next = pose_node(next, phase, joint_count, other);
        rtk_pose_blend(pose, other, joint_count, share);
        return next;
    }

    rtk_pose_weigh(pose, joint_count, first->weight);
    for (uint32_t i = 1; i < node->child_count; i++) {
        float weight = next->weight;
        next = pose_node(next, phase, joint_count, other);
        rtk_pose_add(pose, other, joint_count, weight);
    }
    rtk_pose_normalize(pose, joint_count);
    return next;
}

void rtk_mix_pose(const rtk_mix *mix, float phase, uint32_t joint_count, rtk_joint_pose *pose)
{
    pose_node(mix->nodes, phase, joint_count, pose);
}

static uint32_t attributes_of(const rtk_clip *clip)
{
    uint32_t present = 0;
    for (uint32_t i = 0; i < clip->curve_count; i++)
        present |= UINT32_C(1) << clip->curves[i].attribute;
    return present;
}

void rtk_mix_attributes(const rtk_mix *mix, float phase, rtk_attribute_values *attributes)
{
    *attributes = (rtk_attribute_values){.present = UINT32_MAX};
    const rtk_mix_node *end = mix->nodes + mix->count;
    for (const rtk_mix_node *node = mix->nodes; node < end; node++) {
        if (node->tree->clip)
            attributes->present &= attributes_of(node->tree->clip);
    }

    for (const rtk_mix_node *node = mix->nodes; node < end; node++) {
        const rtk_clip *clip = node->tree->clip;
        for (uint32_t i = 0; clip && i < clip->curve_count; i++) {
            const rtk_curve *curve = &clip->curves[i];
            if (attributes->present >> curve->attribute & 1)
                attributes->values[curve->attribute] +=
                    node->share * rtk_curve_sample(curve, phase * clip->length);
        }
    }
}
