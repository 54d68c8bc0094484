/* The behaviors that every graph has. docs/animation.md lists their arguments. */
#ifndef KIT_ANIMATION_BEHAVIORS_H
#define KIT_ANIMATION_BEHAVIORS_H

#include "animation/graph.h"

/* .rules and .rule_count, from an array. */
#define RTK_RULES(array) .rules = (array), .rule_count = sizeof(array) / sizeof((array)[0])

/* The rest of the rule for a number, after its name. */
#define RTK_NUMBER_RULE(usual, lowest, highest) \
    .kind = RTK_ARGUMENT_NUMBER, .fallback = (usual), .least = (lowest), .most = (highest)

extern const rtk_behavior rtk_behavior_play; /* fades a tree in, and sets its speed */
extern const rtk_behavior rtk_behavior_set;  /* makes a parameter follow a value */

#endif
