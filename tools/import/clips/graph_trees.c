/* The "trees" of a graph file. What their names refer to is for the kit to check. */
#include <string.h>

#include "graph_file.h"

/* Reads an array of as many numbers as the space's parameters call for. */
static bool read_numbers(struct reading *reading, json_t *value, const char *plural, uint32_t count,
                         float *result)
{
    const float *numbers = NULL;
    uint32_t found = 0;
    if (!read_value(reading, value, &(struct member){"", read_number, LIST_OF(numbers, found)}) ||
        !rtk_linker_count(&reading->at, plural, found, count, count))
        return false;

    memcpy(result, numbers, count * sizeof *numbers);
    return true;
}

static bool read_point(struct reading *reading, json_t *value, void *result)
{
    return read_numbers(reading, value, "coordinates", reading->dimensions, result);
}

static bool read_simplex(struct reading *reading, json_t *value, void *result)
{
    rtk_simplex_source *simplex = result;
    uint32_t corners = reading->dimensions + 1;
    float children[RTK_MAX_CORNERS] = {0};
    if (!read_numbers(reading, value, "corners", corners, children))
        return false;

    for (uint32_t i = 0; i < corners; i++) {
        if (children[i] < 0 || children[i] != floorf(children[i]))
            return rtk_linker_refuse(&reading->at, "%g is not the number of a child", children[i]);
        simplex->children[i] = (uint32_t)children[i];
    }
    return true;
}

static bool read_placed_child(struct reading *reading, json_t *value, void *result)
{
    rtk_child_source *child = result;
    const struct member members[] = {
        {"tree", read_text, &child->tree, .required = true},
        {"at", read_point, child->point, .required = true},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}

static bool read_clip_tree(struct reading *reading, json_t *value, rtk_tree_source *tree)
{
    rtk_child_source *clip = pool_take(reading->pool, 1, sizeof *clip);
    tree->children = clip;
    tree->child_count = 1;

    const struct member members[] = {
        {"type", read_text, .result = &tree->type},
        {"clip", read_text, &clip->tree, .required = true},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}

/* A blend or a selection. Its children are just names, which is what a child begins with. */
static bool read_choice(struct reading *reading, json_t *value, rtk_tree_source *tree)
{
    const struct member members[] = {
        {"type", read_text, .result = &tree->type},
        {"parameters", read_text, LIST_OF(tree->parameters, tree->parameter_count),
         .required = true},
        {"children", read_text, LIST_OF(tree->children, tree->child_count), .required = true},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}

static bool read_space(struct reading *reading, json_t *value, rtk_tree_source *tree)
{
    size_t dimensions = json_array_size(json_object_get(value, "parameters"));
    if (!rtk_linker_count(&reading->at, "parameters", dimensions, 1, RTK_MAX_DIMENSIONS))
        return false;
    reading->dimensions = (uint32_t)dimensions;

    const struct member members[] = {
        {"type", read_text, .result = &tree->type},
        {"parameters", read_text, LIST_OF(tree->parameters, tree->parameter_count)},
        {"children", read_placed_child, LIST_OF(tree->children, tree->child_count),
         .required = true},
        {"simplices", read_simplex, LIST_OF(tree->simplices, tree->simplex_count),
         .required = true},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}

static const struct {
    const char *name;
    bool (*read)(struct reading *reading, json_t *value, rtk_tree_source *tree);
} types[] = {
    {"clip", read_clip_tree},
    {"blend", read_choice},
    {"select", read_choice},
    {"space", read_space},
};

bool read_tree(struct reading *reading, json_t *value, void *result)
{
    if (!expect_type(reading, value, JSON_OBJECT))
        return false;
    const char *type = json_string_value(json_object_get(value, "type"));
    if (!type)
        return rtk_linker_refuse(&reading->at, "it needs a \"type\", as a string");

    uint32_t index;
    size_t mark = rtk_linker_enter(&reading->at, "type");
    return rtk_linker_find(&reading->at, RTK_NAMES(types, COUNT_OF(types)), "type of tree", type,
                           &index) &&
           rtk_linker_leave(&reading->at, mark) && types[index].read(reading, value, result);
}
