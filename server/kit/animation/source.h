/* An animation set as its author gives it: a skeleton, clips, and trees and a graph that refer to
 * things by name. It can be written as constant data, or read from a file (file.h). Nothing in it
 * is trusted until it has been linked (link.h). docs/animation.md says what each part means. */
#ifndef KIT_ANIMATION_SOURCE_H
#define KIT_ANIMATION_SOURCE_H

#include <stddef.h>

#include "animation/tree.h"

enum {
    RTK_MAX_NAME_LENGTH = 63,
    RTK_MAX_CLIPS = 512,
    RTK_MAX_TREES = 256,
    RTK_MAX_CHILDREN = 256,
    RTK_MAX_SIMPLICES = 1024,
    RTK_MAX_PARAMETERS = 32,
    RTK_MAX_STATES = 256,
    RTK_MAX_ACTIONS = 32, /* behaviors of one state */
    RTK_MAX_TRANSITIONS = 64,
    RTK_MAX_CONDITIONS = 8,
};

/* An array and its count, for two members in a row: .parameters = RTK_LIST(rtk_name, "a", "b") */
#define RTK_LIST(type, ...) \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

typedef const char *rtk_name;

typedef struct rtk_child_source {
    rtk_name tree; /* or a clip, if no tree has that name */
    float point[RTK_MAX_DIMENSIONS];
} rtk_child_source;

typedef struct rtk_simplex_source {
    uint32_t children[RTK_MAX_CORNERS];
} rtk_simplex_source;

typedef struct rtk_tree_source {
    rtk_name name;
    rtk_name type; /* "clip", "blend", "select" or "space" */
    const rtk_name *parameters;
    uint32_t parameter_count;
    const rtk_child_source *children; /* of a clip tree: its clip */
    uint32_t child_count;
    const rtk_simplex_source *simplices;
    uint32_t simplex_count;
} rtk_tree_source;

typedef struct rtk_argument_source {
    rtk_name name;
    rtk_name text; /* NULL for a number */
    float number;
} rtk_argument_source;

/* A behavior, with the arguments that one state gives it. */
typedef struct rtk_action_source {
    rtk_name behavior;
    const rtk_argument_source *arguments;
    uint32_t argument_count;
} rtk_action_source;

typedef struct rtk_transition_source {
    rtk_name target;
    float fade;                 /* in seconds */
    const rtk_name *conditions; /* "speed > 0.5", "state == air", "pushing", "not pushing" */
    uint32_t condition_count;
} rtk_transition_source;

typedef struct rtk_state_source {
    rtk_name name;
    const rtk_action_source *actions;
    uint32_t action_count;
    const rtk_transition_source *transitions;
    uint32_t transition_count;
} rtk_state_source;

/* The line on which a part, such as "trees.bump.simplices[3]", and what is in it were written. */
typedef struct rtk_place {
    const char *path;
    uint32_t line;
} rtk_place;

typedef struct rtk_animation_source {
    rtk_skeleton skeleton;
    const rtk_attribute *attributes;
    uint32_t attribute_count;
    const rtk_clip *clips;
    uint32_t clip_count;

    const rtk_name *parameters;
    uint32_t parameter_count;
    const rtk_tree_source *trees;
    uint32_t tree_count;

    rtk_name start;
    const rtk_state_source *states;
    uint32_t state_count;
    const rtk_transition_source *transitions; /* out of any state but their own target */
    uint32_t transition_count;

    const char *graph_file; /* for messages; NULL if the graph came from no file */
    const rtk_place *places;
    uint32_t place_count;
} rtk_animation_source;

#endif
