/* A linked animation set, in which every name has become an index, and the vocabulary with which a
 * game lends a graph its inputs and behaviors. */
#ifndef KIT_ANIMATION_GRAPH_H
#define KIT_ANIMATION_GRAPH_H

#include "animation/source.h"

/* A graph reads one array of values: its parameters, its clock, and the game's inputs. */
enum {
    RTK_VALUE_TIME = RTK_MAX_PARAMETERS, /* seconds in the state */
    RTK_VALUE_PHASE,
    RTK_VALUE_FINISHED, /* what is playing does not loop, and has reached its end */
    RTK_FIRST_INPUT,
    RTK_MAX_INPUTS = 32,
    RTK_VALUES = RTK_FIRST_INPUT + RTK_MAX_INPUTS,
};

/* No number in a set is larger, so that no sum or product of a few can overflow. */
#define RTK_LARGEST_NUMBER 1e6f
#define RTK_ABSENT UINT32_MAX
#define RTK_BOOLEAN_LABELS "false|true"

typedef struct rtk_player rtk_player;

typedef struct rtk_graph_input {
    const char *name;
    const char *labels; /* "riding|air", or NULL */
} rtk_graph_input;

typedef enum rtk_argument_kind {
    RTK_ARGUMENT_NUMBER,
    RTK_ARGUMENT_TREE,
    RTK_ARGUMENT_PARAMETER,
    RTK_ARGUMENT_VALUE, /* a parameter, the clock or an input */
    RTK_ARGUMENT_JOINT,
    RTK_ARGUMENT_LIMB_END, /* a joint that has a parent and a grandparent */
    RTK_ARGUMENT_ATTRIBUTE,
} rtk_argument_kind;

typedef struct rtk_argument_rule {
    const char *name;
    rtk_argument_kind kind;
    bool optional;  /* a name that may be left out, which gives RTK_ABSENT */
    float fallback; /* a number may always be left out */
    float least, most;
} rtk_argument_rule;

typedef union rtk_argument {
    float number;
    uint32_t index;
} rtk_argument;

/* The arguments come in the order of the behavior's rules. */
typedef void rtk_hook(rtk_player *player, const rtk_argument *arguments);

typedef struct rtk_behavior {
    const char *name;
    const rtk_argument_rule *rules;
    uint32_t rule_count;

    /* Any of these may be NULL. */
    const char *(*objection)(const rtk_argument *arguments); /* at load: NULL, or what is wrong */
    rtk_hook *begin;
    rtk_hook *update; /* in every frame of the state, the first too */
    rtk_hook *end;
    rtk_hook *adjust; /* may change the player's pose, once it has been blended */
} rtk_behavior;

typedef struct rtk_vocabulary {
    const rtk_graph_input *inputs;
    uint32_t input_count;
    const rtk_behavior *const *behaviors;
    uint32_t behavior_count;

    /* The last inputs may be younger than a stored graph, whose own parameters of the same names
     * then hide them. */
    uint32_t late_input_count;
} rtk_vocabulary;

typedef struct rtk_action {
    const rtk_behavior *behavior;
    const rtk_argument *arguments;
} rtk_action;

enum rtk_order {
    RTK_BELOW = 1 << 0,
    RTK_EQUAL = 1 << 1,
    RTK_ABOVE = 1 << 2,
};

typedef struct rtk_condition {
    uint32_t value;
    uint32_t orders; /* where the value may lie, seen from the number */
    float number;
} rtk_condition;

typedef struct rtk_transition {
    uint32_t target;
    float fade;
    rtk_condition conditions[RTK_MAX_CONDITIONS];
    uint32_t condition_count;
} rtk_transition;

typedef struct rtk_state {
    const rtk_action *actions;
    uint32_t action_count;
    const rtk_transition *transitions; /* those out of any state, then its own */
    uint32_t transition_count;
} rtk_state;

/* Clips, states and the rest are numbered as in the source, which also has their names. */
typedef struct rtk_animation {
    const rtk_animation_source *source;
    const rtk_blend_tree *trees; /* the source's, then one for each clip */
    uint32_t tree_count;
    const rtk_state *states;
    uint32_t start;
} rtk_animation;

#endif
