#include "collision/tree.h"

#include <stdlib.h>

#define LEAF_ITEMS 2
#define CROWDED_LEAF_ITEMS 4 /* halves the nodes of a tree with more items than CROWDED */
#define CROWDED 100000
#define LINE_SLACK 0.005f /* m, for rounding */
#define DEEPEST_CAREFUL_SPLIT 64

typedef struct entry {
    rtk_box box;
    uint32_t item;
} entry;

typedef struct builder {
    rtk_tree *tree;
    entry *entries;
    uint32_t leaf_items;
} builder;

/* A sum of a box's two ends along an axis, which sends the box to the first child if it is below
 * the limit. The ends added give its place; subtracted, its length. */
typedef struct cut {
    int axis;
    float max_sign;
    float limit;
} cut;

static inline float component(const rtk_vec3 *v, int axis)
{
    if (axis == 0)
        return v->x;
    return axis == 1 ? v->y : v->z;
}

static int longest_axis(rtk_vec3 size)
{
    if (size.x >= size.y && size.x >= size.z)
        return 0;
    return size.y > size.z ? 1 : 2;
}

static inline bool goes_first(const rtk_box *box, cut by)
{
    return component(&box->min, by.axis) + by.max_sign * component(&box->max, by.axis) < by.limit;
}

static uint32_t partition(entry *entries, uint32_t count, cut by)
{
    uint32_t low = 0;
    uint32_t high = count;
    for (;;) {
        while (low < high && goes_first(&entries[low].box, by))
            low++;
        while (low < high && !goes_first(&entries[high - 1].box, by))
            high--;
        if (low == high)
            return low;

        entry held = entries[low];
        entries[low++] = entries[--high];
        entries[high] = held;
    }
}

typedef struct survey {
    rtk_box bounds;
    rtk_box places;   /* of min + max */
    rtk_vec3 longest; /* of the boxes' sizes */
    rtk_vec3 shortest;
} survey;

static survey survey_of(const entry *entries, uint32_t count)
{
    rtk_box bounds = RTK_EMPTY_BOX;
    rtk_box places = RTK_EMPTY_BOX;
    rtk_box sizes = RTK_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        rtk_box box = entries[i].box;
        bounds = rtk_box_join(bounds, box);
        places = rtk_box_include(places, rtk_add(box.min, box.max));
        sizes = rtk_box_include(sizes, rtk_box_size(box));
    }
    return (survey){bounds, places, sizes.max, sizes.min};
}

/* One wide floor among small things would swell every node on its way down, so the long items are
 * set apart first. Otherwise the cut goes through the middle. */
static cut choose_cut(const survey *seen)
{
    rtk_vec3 size = rtk_box_size(seen->bounds);
    int axis = longest_axis(size);
    float long_item = 0.75f * component(&size, axis);
    if (component(&seen->longest, axis) > long_item &&
        component(&seen->shortest, axis) < long_item / 4)
        return (cut){axis, -1, -long_item};

    rtk_vec3 middle = rtk_box_center(seen->places);
    axis = longest_axis(rtk_box_size(seen->places));
    return (cut){axis, 1, component(&middle, axis)};
}

static void build_node(const builder *build, uint32_t first, uint32_t count, int depth)
{
    rtk_tree *tree = build->tree;
    entry *entries = build->entries + first;
    survey seen = survey_of(entries, count);
    uint32_t index = tree->node_count++;

    if (count > build->leaf_items) {
        uint32_t split =
            depth < DEEPEST_CAREFUL_SPLIT ? partition(entries, count, choose_cut(&seen)) : 0;
        if (split == 0 || split == count)
            split = count / 2;
        build_node(build, first, split, depth + 1);
        build_node(build, first + split, count - split, depth + 1);
    }
    tree->nodes[index] = (rtk_tree_node){seen.bounds, tree->node_count - index, first};
}

bool rtk_tree_build(rtk_tree *tree, uint32_t count, rtk_box_of *box_of, const void *context)
{
    *tree = (rtk_tree){0};
    if (count == 0)
        return true;

    entry *entries = malloc(count * sizeof *entries);
    tree->nodes = malloc(2 * (size_t)count * sizeof *tree->nodes);
    tree->items = malloc(count * sizeof *tree->items);
    bool built = entries && tree->nodes && tree->items;
    if (built) {
        for (uint32_t i = 0; i < count; i++)
            entries[i] = (entry){box_of(context, i), i};

        builder build = {tree, entries, count > CROWDED ? CROWDED_LEAF_ITEMS : LEAF_ITEMS};
        build_node(&build, 0, count, 0);

        /* One node past the end tells where the last leaf's items stop. */
        tree->nodes[tree->node_count] = (rtk_tree_node){.first = count};
        for (uint32_t i = 0; i < count; i++)
            tree->items[i] = entries[i].item;
    } else {
        rtk_tree_free(tree);
    }
    free(entries);
    return built;
}

/* Backward, so that a node's children are ready before it is. `waiting` counts the subtrees that
 * have no parent yet: they lie in a row, just after the node at hand. */
static bool restore_nodes(rtk_tree *tree, const uint8_t *outline, uint32_t count,
                          rtk_box_of *box_of, const void *context)
{
    uint32_t waiting = 0;
    uint32_t first = count;
    tree->nodes[tree->node_count] = (rtk_tree_node){.first = count};
    for (uint32_t index = tree->node_count; index-- > 0;) {
        rtk_tree_node *node = &tree->nodes[index];
        uint32_t items = outline[index];
        if (items > first || (items == 0 && waiting < 2))
            return false;

        first -= items;
        *node = (rtk_tree_node){RTK_EMPTY_BOX, 1, first};
        for (uint32_t item = first; item < first + items; item++)
            node->box = rtk_box_join(node->box, box_of(context, item));
        if (items == 0) {
            const rtk_tree_node *second = node + 1 + node[1].skip;
            node->box = rtk_box_join(node[1].box, second->box);
            node->skip += node[1].skip + second->skip;
        }
        waiting = items ? waiting + 1 : waiting - 1;
    }
    return waiting == 1 && first == 0;
}

bool rtk_tree_restore(rtk_tree *tree, const uint8_t *outline, uint32_t node_count, uint32_t count,
                      rtk_box_of *box_of, const void *context)
{
    *tree = (rtk_tree){0};
    if (count == 0)
        return node_count == 0;

    tree->node_count = node_count;
    tree->nodes = malloc(((size_t)node_count + 1) * sizeof *tree->nodes);
    tree->items = malloc(count * sizeof *tree->items);
    if (!tree->nodes || !tree->items || !restore_nodes(tree, outline, count, box_of, context)) {
        rtk_tree_free(tree);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        tree->items[i] = i;
    return true;
}

void rtk_tree_free(rtk_tree *tree)
{
    free(tree->nodes);
    free(tree->items);
    *tree = (rtk_tree){0};
}

rtk_tree rtk_tree_near(const rtk_tree *tree, rtk_box box)
{
    if (tree->node_count == 0)
        return *tree;

    rtk_tree_node *node = tree->nodes;
    while (node->skip > 1) {
        rtk_tree_node *first = node + 1;
        rtk_tree_node *second = first + first->skip;
        if (!rtk_boxes_overlap(&first->box, &box))
            node = second;
        else if (!rtk_boxes_overlap(&second->box, &box))
            node = first;
        else
            break;
    }
    return (rtk_tree){node, node->skip, tree->items};
}

bool rtk_tree_next_leaf(rtk_tree_walk *walk)
{
    const rtk_tree *tree = walk->tree;
    if (walk->node == tree->node_count)
        return false;

    const rtk_box box = walk->box;
    const rtk_segment *line = walk->line;
    const rtk_tree_node *end = tree->nodes + tree->node_count;
    for (const rtk_tree_node *node = tree->nodes + walk->node; node < end;) {
        if (!rtk_boxes_overlap(&node->box, &box) ||
            (line && !rtk_line_meets_box(line, &node->box, LINE_SLACK))) {
            node += node->skip;
        } else if (node->skip > 1) {
            node++;
        } else {
            walk->item = node[0].first;
            walk->leaf_end = node[1].first;
            walk->node = (uint32_t)(node - tree->nodes) + 1;
            return true;
        }
    }
    walk->node = tree->node_count;
    return false;
}
