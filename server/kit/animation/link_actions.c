/* Finds the behavior that a state names, and checks its arguments against the behavior's rules. */
#include <string.h>

#include "animation/behaviors.h"
#include "animation/linker.h"
#include "animation/reach.h"

static const rtk_behavior *const own_behaviors[] = {&rtk_behavior_play, &rtk_behavior_set};

enum {
    OWN_BEHAVIORS = sizeof own_behaviors / sizeof own_behaviors[0]
};

/* The kit's behaviors, then the game's, then NULL. */
static const rtk_behavior *behavior_at(const rtk_vocabulary *game, uint32_t index)
{
    if (index < OWN_BEHAVIORS)
        return own_behaviors[index];
    index -= OWN_BEHAVIORS;
    return game && index < game->behavior_count ? game->behaviors[index] : NULL;
}

static const rtk_behavior *find_behavior(const rtk_vocabulary *game, const char *name)
{
    for (uint32_t i = 0;; i++) {
        const rtk_behavior *behavior = behavior_at(game, i);
        if (!behavior || strcmp(behavior->name, name) == 0)
            return behavior;
    }
}

static bool refuse_behavior(rtk_linker *linker, const char *name)
{
    rtk_linker_enter(linker, "do");
    rtk_linker_refuse(linker, "unknown behavior \"%s\"", name);
    for (uint32_t i = 0; behavior_at(linker->vocabulary, i); i++)
        rtk_linker_offer(linker, behavior_at(linker->vocabulary, i)->name, i == 0);
    return false;
}

static bool link_name(rtk_linker *linker, rtk_argument_kind kind, const char *name, uint32_t *index)
{
    const rtk_animation_source *set = linker->source;
    rtk_names joints = RTK_NAMES(set->skeleton.joints, set->skeleton.count);

    switch (kind) {
    case RTK_ARGUMENT_TREE:
        *index = rtk_find_tree(set, name);
        return *index != RTK_ABSENT ||
               rtk_linker_refuse(linker, "unknown tree or clip \"%s\"", name);
    case RTK_ARGUMENT_PARAMETER:
        return rtk_linker_find(linker, RTK_NAMES(set->parameters, set->parameter_count),
                               "parameter", name, index);
    case RTK_ARGUMENT_VALUE:
        return rtk_link_value(linker, name, index);
    case RTK_ARGUMENT_JOINT:
        return rtk_linker_find(linker, joints, "joint", name, index);
    case RTK_ARGUMENT_LIMB_END:
        return rtk_linker_find(linker, joints, "joint", name, index) &&
               (rtk_ends_a_limb(&set->skeleton, *index) ||
                rtk_linker_refuse(linker, "%s needs two joints above it to bend", name));
    case RTK_ARGUMENT_ATTRIBUTE:
        return rtk_linker_find(linker, RTK_NAMES(set->attributes, set->attribute_count),
                               "attribute", name, index);
    case RTK_ARGUMENT_NUMBER:
        break;
    }
    return rtk_linker_refuse(linker, "must be a number, not \"%s\"", name);
}

static bool link_argument(rtk_linker *linker, const rtk_argument_rule *rule,
                          const rtk_argument_source *given, rtk_argument *argument)
{
    if (given->text)
        return link_name(linker, rule->kind, given->text, &argument->index);
    if (rule->kind != RTK_ARGUMENT_NUMBER)
        return rtk_linker_refuse(linker, "must be a name, not a number");

    argument->number = given->number;
    return rtk_linker_range(linker, "it", given->number, rule->least, rule->most);
}

static bool link_given(rtk_linker *linker, const rtk_action_source *source,
                       const rtk_behavior *behavior, rtk_argument *arguments)
{
    rtk_names rules = RTK_NAMES(behavior->rules, behavior->rule_count);
    for (uint32_t i = 0; i < source->argument_count; i++) {
        const rtk_argument_source *given = &source->arguments[i];
        uint32_t place;
        size_t mark = rtk_linker_enter(linker, given->name);
        if (!rtk_linker_find(linker, rules, "argument", given->name, &place) ||
            !link_argument(linker, &behavior->rules[place], given, &arguments[place]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool fill_in_the_rest(rtk_linker *linker, const rtk_action_source *source,
                             const rtk_behavior *behavior, rtk_argument *arguments)
{
    rtk_names given = RTK_NAMES(source->arguments, source->argument_count);
    for (uint32_t i = 0; i < behavior->rule_count; i++) {
        const rtk_argument_rule *rule = &behavior->rules[i];
        if (rtk_names_find(given, rule->name) != RTK_ABSENT)
            continue;

        if (rule->kind == RTK_ARGUMENT_NUMBER)
            arguments[i].number = rule->fallback;
        else if (rule->optional)
            arguments[i].index = RTK_ABSENT;
        else
            return rtk_linker_refuse(linker, "%s needs \"%s\"", behavior->name, rule->name);
    }
    return true;
}

bool rtk_link_action(rtk_linker *linker, const rtk_action_source *source, rtk_action *action)
{
    const rtk_behavior *behavior = find_behavior(linker->vocabulary, source->behavior);
    if (!behavior)
        return !linker->vocabulary || refuse_behavior(linker, source->behavior);

    rtk_argument *arguments = rtk_linker_take(linker, behavior->rule_count, sizeof *arguments);
    if (!arguments || !link_given(linker, source, behavior, arguments) ||
        !fill_in_the_rest(linker, source, behavior, arguments))
        return false;

    *action = (rtk_action){behavior, arguments};
    const char *objection = behavior->objection ? behavior->objection(arguments) : NULL;
    return !objection || rtk_linker_refuse(linker, "%s", objection);
}
