/* A bounding-volume tree: which of many fixed items lie near a box.
 *
 *     rtk_tree_walk walk = rtk_tree_search(&tree, box);
 *     for (uint32_t item; rtk_tree_next(&walk, &item);)
 *
 * A walk gives every item whose box overlaps, and a few neighbors, always in the same order. */
#ifndef KIT_COLLISION_TREE_H
#define KIT_COLLISION_TREE_H

#include <stddef.h>
#include <stdint.h>

#include "collision/shapes.h"

/* Nodes are in depth-first order, so a walk needs no stack: it steps in, or skips ahead. */
typedef struct rtk_tree_node {
    rtk_box box;
    uint32_t skip;  /* nodes from here to the next one outside this subtree; 1 for a leaf */
    uint32_t first; /* of its items; they end where those of the node skipped to begin */
} rtk_tree_node;

/* A zeroed tree is an empty one. */
typedef struct rtk_tree {
    rtk_tree_node *nodes;
    uint32_t node_count;
    uint32_t *items;
} rtk_tree;

typedef rtk_box rtk_box_of(const void *context, uint32_t item);

/* Indexes the items 0 to count - 1, whose boxes are finite. False if memory ran out. */
bool rtk_tree_build(rtk_tree *tree, uint32_t count, rtk_box_of *box_of, const void *context);
void rtk_tree_free(rtk_tree *tree);

/* A tree's outline is a byte for each node: a leaf's count of items, or 0 for any other node. With
 * the items put in the tree's order, that is enough to make it again in a fraction of the time. */
static inline uint8_t rtk_tree_outline(const rtk_tree *tree, uint32_t node)
{
    const rtk_tree_node *at = &tree->nodes[node];
    return at->skip > 1 ? 0 : (uint8_t)(at[1].first - at[0].first);
}

/* False if memory ran out, or if this is not the outline of a tree of that many items. */
bool rtk_tree_restore(rtk_tree *tree, const uint8_t *outline, uint32_t node_count, uint32_t count,
                      rtk_box_of *box_of, const void *context);

static inline rtk_box rtk_tree_bounds(const rtk_tree *tree)
{
    return tree->node_count ? tree->nodes[0].box : RTK_EMPTY_BOX;
}

/* The smallest subtree that has all that lies in the box, as a tree that borrows from the whole.
 * Many searches of one neighborhood then share the way down to it. Do not free it. */
rtk_tree rtk_tree_near(const rtk_tree *tree, rtk_box box);

typedef struct rtk_tree_walk {
    const rtk_tree *tree;
    rtk_box box;
    uint32_t node;
    uint32_t item, leaf_end;
    const rtk_segment *line; /* or NULL */
} rtk_tree_walk;

static inline rtk_tree_walk rtk_tree_search(const rtk_tree *tree, rtk_box box)
{
    return (rtk_tree_walk){.tree = tree, .box = box};
}

/* The same for the items near a segment, which must outlive the walk. */
static inline rtk_tree_walk rtk_tree_search_along(const rtk_tree *tree, const rtk_segment *line)
{
    /* The box around a slanting line holds much that the line never nears. Around any other it is
     * thin already, and testing the line as well would only cost time. */
    const float thin = 0.1f;
    rtk_box box = rtk_segment_box(*line);
    rtk_vec3 size = rtk_box_size(box);
    bool slanting = (size.x > thin) + (size.y > thin) + (size.z > thin) > 1;
    return (rtk_tree_walk){.tree = tree, .box = box, .line = slanting ? line : NULL};
}

/* Moves on to the next leaf that overlaps. For rtk_tree_next(). */
bool rtk_tree_next_leaf(rtk_tree_walk *walk);

static inline bool rtk_tree_next(rtk_tree_walk *walk, uint32_t *item)
{
    if (walk->item == walk->leaf_end && !rtk_tree_next_leaf(walk))
        return false;
    *item = walk->tree->items[walk->item++];
    return true;
}

#endif
