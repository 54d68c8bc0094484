/* The "states" and "transitions" of a graph file. */
#include "graph_file.h"

#define USUAL_FADE 0.2f

static bool read_argument(struct reading *reading, json_t *value, void *result)
{
    rtk_argument_source *argument = result;
    if (json_is_string(value))
        return read_text(reading, value, &argument->text);

    argument->number = json_is_true(value);
    return json_is_boolean(value) || read_number(reading, value, &argument->number);
}

/* {"do": NAME, ARGUMENT: VALUE, ...}. Which arguments there are is the behavior's affair. */
static bool read_action(struct reading *reading, json_t *value, void *result)
{
    rtk_action_source *action = result;
    if (!expect_type(reading, value, JSON_OBJECT))
        return false;

    json_t *behavior = json_object_get(value, "do");
    if (!json_is_string(behavior))
        return rtk_linker_refuse(&reading->at, "it needs \"do\", with the name of a behavior");
    read_text(reading, behavior, &action->behavior);
    json_object_del(value, "do");

    struct member arguments = {"", read_argument,
                               TABLE_OF(action->arguments, action->argument_count)};
    return read_value(reading, value, &arguments);
}

bool read_transition(struct reading *reading, json_t *value, void *result)
{
    rtk_transition_source *transition = result;
    transition->fade = USUAL_FADE;
    const struct member members[] = {
        {"to", read_text, &transition->target, .required = true},
        {"when", read_text, LIST_OF(transition->conditions, transition->condition_count)},
        {"fade", read_number, .result = &transition->fade},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}

bool read_state(struct reading *reading, json_t *value, void *result)
{
    rtk_state_source *state = result;
    const struct member members[] = {
        {"behaviors", read_action, LIST_OF(state->actions, state->action_count)},
        {"transitions", read_transition, LIST_OF(state->transitions, state->transition_count)},
    };
    return read_object(reading, value, members, COUNT_OF(members));
}
