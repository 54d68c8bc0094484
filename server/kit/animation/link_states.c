/* Links the states and the transitions between them. */
#include "animation/behaviors.h"
#include "animation/linker.h"

#define LONGEST_FADE 60.0f

static bool link_state_name(rtk_linker *linker, const char *member, const char *name,
                            uint32_t *state)
{
    rtk_names states = RTK_NAMES(linker->source->states, linker->source->state_count);
    size_t mark = rtk_linker_enter(linker, member);
    return rtk_linker_find(linker, states, "state", name, state) && rtk_linker_leave(linker, mark);
}

static bool link_transition(rtk_linker *linker, const rtk_transition_source *source,
                            rtk_transition *transition)
{
    if (!link_state_name(linker, "to", source->target, &transition->target) ||
        !rtk_linker_range(linker, "fade", source->fade, 0, LONGEST_FADE) ||
        !rtk_linker_count(linker, "conditions", source->condition_count, 0, RTK_MAX_CONDITIONS))
        return false;

    transition->fade = source->fade;
    transition->condition_count = source->condition_count;
    for (uint32_t i = 0; i < source->condition_count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "when", i);
        if (!rtk_link_condition(linker, source->conditions[i], &transition->conditions[i]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool link_transitions(rtk_linker *linker, const rtk_transition_source *sources,
                             uint32_t count, rtk_transition *transitions)
{
    if (!rtk_linker_count(linker, "transitions", count, 0, RTK_MAX_TRANSITIONS))
        return false;

    for (uint32_t i = 0; i < count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "transitions", i);
        if (!link_transition(linker, &sources[i], &transitions[i]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

static bool link_actions(rtk_linker *linker, const rtk_state_source *source, rtk_state *state)
{
    if (!rtk_linker_count(linker, "behaviors", source->action_count, 0, RTK_MAX_ACTIONS))
        return false;
    rtk_action *actions = rtk_linker_take(linker, source->action_count, sizeof *actions);
    if (!actions)
        return false;

    state->actions = actions;
    state->action_count = source->action_count;
    for (uint32_t i = 0; i < source->action_count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "behaviors", i);
        if (!rtk_link_action(linker, &source->actions[i], &actions[i]))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return true;
}

/* `common` holds the transitions out of any state, already linked. */
static bool link_exits(rtk_linker *linker, uint32_t index, const rtk_transition *common,
                       rtk_state *state)
{
    const rtk_state_source *source = &linker->source->states[index];
    uint32_t common_count = linker->source->transition_count;
    rtk_transition *exits =
        rtk_linker_take(linker, (size_t)common_count + source->transition_count, sizeof *exits);
    if (!exits)
        return false;

    uint32_t count = 0;
    for (uint32_t i = 0; i < common_count; i++) {
        if (common[i].target != index)
            exits[count++] = common[i];
    }
    state->transitions = exits;
    state->transition_count = count + source->transition_count;
    return link_transitions(linker, source->transitions, source->transition_count, exits + count);
}

static bool plays(const rtk_state *state)
{
    for (uint32_t i = 0; i < state->action_count; i++) {
        if (state->actions[i].behavior == &rtk_behavior_play)
            return true;
    }
    return false;
}

bool rtk_link_states(rtk_linker *linker, rtk_animation *animation)
{
    const rtk_animation_source *set = linker->source;
    rtk_transition common[RTK_MAX_TRANSITIONS] = {0};
    rtk_state *states = rtk_linker_take(linker, set->state_count, sizeof *states);
    if (!states || !link_state_name(linker, "start", set->start, &animation->start) ||
        !link_transitions(linker, set->transitions, set->transition_count, common))
        return false;

    animation->states = states;
    for (uint32_t i = 0; i < set->state_count; i++) {
        size_t mark = rtk_linker_enter(linker, "states");
        rtk_linker_enter(linker, set->states[i].name);
        if (!link_actions(linker, &set->states[i], &states[i]) ||
            !link_exits(linker, i, common, &states[i]))
            return false;
        if (i == animation->start && !plays(&states[i]))
            return rtk_linker_refuse(linker, "the graph starts here, so it must play something");
        rtk_linker_leave(linker, mark);
    }
    return true;
}
