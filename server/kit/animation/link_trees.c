/* Links the blend trees, and makes sure that walking one ends, within a mix's room. */
#include <inttypes.h>

#include "animation/linker.h"

typedef struct tree_rule {
    const char *type;
    uint32_t least_parameters, most_parameters;
    uint32_t least_children, most_children;
} tree_rule;

static const tree_rule tree_rules[] = {
    [RTK_TREE_CLIP] = {"clip", 0, 0, 1, 1},
    [RTK_TREE_BLEND] = {"blend", 1, 1, 2, 2},
    [RTK_TREE_SELECT] = {"select", 1, 1, 1, RTK_MAX_CHILDREN},
    [RTK_TREE_SPACE] = {"space", 1, RTK_MAX_DIMENSIONS, 2, RTK_MAX_CHILDREN},
};

/* The most that a mix of a tree can come to. All 0 until the tree has been measured. */
typedef struct extent {
    uint32_t depth;
    uint32_t nodes;
    bool being_measured;
} extent;

static bool link_type(rtk_linker *linker, const rtk_tree_source *source, rtk_blend_tree *tree)
{
    uint32_t type;
    size_t mark = rtk_linker_enter(linker, "type");
    rtk_names types = RTK_NAMES(tree_rules, sizeof tree_rules / sizeof tree_rules[0]);
    if (!rtk_linker_find(linker, types, "type of tree", source->type, &type))
        return false;
    rtk_linker_leave(linker, mark);

    const tree_rule *rule = &tree_rules[type];
    bool is_space = type == RTK_TREE_SPACE;
    tree->type = (rtk_tree_type)type;
    return rtk_linker_count(linker, "parameters", source->parameter_count, rule->least_parameters,
                            rule->most_parameters) &&
           rtk_linker_count(linker, "children", source->child_count, rule->least_children,
                            rule->most_children) &&
           rtk_linker_count(linker, "simplices", source->simplex_count, is_space ? 1 : 0,
                            is_space ? RTK_MAX_SIMPLICES : 0);
}

static bool link_clip(rtk_linker *linker, const char *name, rtk_blend_tree *tree)
{
    const rtk_animation_source *set = linker->source;
    uint32_t clip;
    size_t mark = rtk_linker_enter(linker, "clip");
    if (!rtk_linker_find(linker, RTK_NAMES(set->clips, set->clip_count), "clip", name, &clip))
        return false;
    tree->clip = &set->clips[clip];
    return rtk_linker_leave(linker, mark);
}

static bool link_parameters(rtk_linker *linker, const rtk_tree_source *source, rtk_blend_tree *tree)
{
    rtk_names declared = RTK_NAMES(linker->source->parameters, linker->source->parameter_count);
    for (uint32_t i = 0; i < source->parameter_count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "parameters", i);
        if (!rtk_linker_find(linker, declared, "parameter", source->parameters[i],
                             &tree->parameters[i]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool link_children(rtk_linker *linker, const rtk_tree_source *source,
                          const rtk_blend_tree *trees, rtk_blend_tree *tree)
{
    tree->child_count = source->child_count;
    tree->children = rtk_linker_take(linker, source->child_count, sizeof(const rtk_blend_tree *));
    if (!tree->children)
        return false;

    for (uint32_t i = 0; i < source->child_count; i++) {
        const rtk_child_source *child = &source->children[i];
        size_t mark = rtk_linker_enter_item(linker, "children", i);
        uint32_t found = rtk_find_tree(linker->source, child->tree);
        if (found == RTK_ABSENT)
            return rtk_linker_refuse(linker, "unknown tree or clip \"%s\"", child->tree);
        tree->children[i] = &trees[found];

        for (uint32_t axis = 0; axis < source->parameter_count; axis++) {
            if (!rtk_linker_range(linker, "a coordinate", child->point[axis], -RTK_LARGEST_NUMBER,
                                  RTK_LARGEST_NUMBER))
                return false;
        }
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool link_simplex(rtk_linker *linker, const rtk_tree_source *space, const uint32_t *children,
                         rtk_simplex *simplex)
{
    uint32_t dimensions = space->parameter_count;
    for (uint32_t corner = 0; corner <= dimensions; corner++) {
        uint32_t child = children[corner];
        if (child >= space->child_count)
            return rtk_linker_refuse(linker,
                                     "there is no child %" PRIu32 "; they run from 0 to %" PRIu32,
                                     child, space->child_count - 1);

        simplex->children[corner] = child;
        for (uint32_t axis = 0; axis < dimensions; axis++)
            simplex->vertices[corner][axis] = space->children[child].point[axis];
    }

    if (rtk_simplex_prepare(simplex, dimensions))
        return true;
    if (dimensions == 1)
        return rtk_linker_refuse(linker, "the simplex is flat: its children lie at one point");
    return rtk_linker_refuse(linker, "the simplex is flat: its children lie %s",
                             dimensions == 2 ? "on one line" : "in one plane");
}

static bool link_space(rtk_linker *linker, const rtk_tree_source *source, rtk_blend_space *space)
{
    rtk_simplex *simplices = rtk_linker_take(linker, source->simplex_count, sizeof *simplices);
    if (!simplices)
        return false;
    *space = (rtk_blend_space){source->parameter_count, simplices, source->simplex_count};

    for (uint32_t i = 0; i < source->simplex_count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "simplices", i);
        if (!link_simplex(linker, source, source->simplices[i].children, &simplices[i]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool link_tree(rtk_linker *linker, const rtk_tree_source *source,
                      const rtk_blend_tree *trees, rtk_blend_tree *tree)
{
    tree->name = source->name;
    if (!link_type(linker, source, tree))
        return false;
    if (tree->type == RTK_TREE_CLIP)
        return link_clip(linker, source->children[0].tree, tree);

    return link_parameters(linker, source, tree) && link_children(linker, source, trees, tree) &&
           (tree->type != RTK_TREE_SPACE || link_space(linker, source, &tree->space));
}

static void go_to_tree(rtk_linker *linker, const char *name)
{
    rtk_linker_leave(linker, 0);
    rtk_linker_enter(linker, "trees");
    rtk_linker_enter(linker, name);
}

static uint32_t children_at_once(const rtk_blend_tree *tree)
{
    if (tree->type == RTK_TREE_SPACE)
        return tree->space.dimensions + 1;
    return tree->type == RTK_TREE_BLEND ? 2 : 1;
}

static bool measure(rtk_linker *linker, const rtk_blend_tree *trees, const rtk_blend_tree *tree,
                    extent *extents)
{
    extent *own = &extents[tree - trees];
    if (own->depth)
        return true;

    extent most = {0};
    own->being_measured = true;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const rtk_blend_tree *child = tree->children[i];
        const extent *below = &extents[child - trees];
        if (below->being_measured) {
            go_to_tree(linker, tree->name);
            rtk_linker_enter_item(linker, "children", i);
            return rtk_linker_refuse(linker, "a cycle: \"%s\" would contain itself", child->name);
        }
        if (!measure(linker, trees, child, extents))
            return false;
        most.depth = below->depth > most.depth ? below->depth : most.depth;
        most.nodes = below->nodes > most.nodes ? below->nodes : most.nodes;
    }

    *own = (extent){.depth = 1 + most.depth, .nodes = 1 + children_at_once(tree) * most.nodes};
    go_to_tree(linker, tree->name);
    return rtk_linker_count(linker, "levels", own->depth, 1, RTK_MAX_TREE_DEPTH) &&
           rtk_linker_count(linker, "trees and clips that could play at once", own->nodes, 1,
                            RTK_MAX_MIX_NODES);
}

bool rtk_link_trees(rtk_linker *linker, rtk_animation *animation)
{
    const rtk_animation_source *set = linker->source;
    animation->tree_count = set->tree_count + set->clip_count;
    rtk_blend_tree *trees = rtk_linker_take(linker, animation->tree_count, sizeof *trees);
    if (!trees)
        return false;
    animation->trees = trees;

    for (uint32_t i = 0; i < set->clip_count; i++) {
        const rtk_clip *clip = &set->clips[i];
        trees[set->tree_count + i] =
            (rtk_blend_tree){.name = clip->name, .type = RTK_TREE_CLIP, .clip = clip};
    }

    for (uint32_t i = 0; i < set->tree_count; i++) {
        go_to_tree(linker, set->trees[i].name);
        if (!link_tree(linker, &set->trees[i], trees, &trees[i]))
            return false;
    }

    extent extents[RTK_MAX_TREES + RTK_MAX_CLIPS] = {0};
    for (uint32_t i = 0; i < set->tree_count; i++) {
        if (!measure(linker, trees, &trees[i], extents))
            return false;
    }
    return rtk_linker_leave(linker, 0);
}
