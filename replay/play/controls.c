#include "controls.h"

#include <math.h>

#include "core/types.h"

#define HALF_WAY 0.5 /* beyond which a stick counts for a button */

bool controls_init(struct controls *controls, const struct schema *schema, struct error *error)
{
    controls->schema = schema;
    controls_release_all(controls);
    return bindings_make(&controls->bindings, schema, error);
}

bool controls_press(struct controls *controls, uint64_t binding, double amount)
{
    if (binding >= controls->bindings.count)
        return false;

    if (amount > controls->down[binding])
        controls->pressed[binding] = fmax(controls->pressed[binding], amount);
    controls->down[binding] = amount;
    return true;
}

void controls_release_all(struct controls *controls)
{
    memset(controls->down, 0, sizeof controls->down);
    memset(controls->pressed, 0, sizeof controls->pressed);
}

/* How far a binding counts in the next frame. */
static double amount_of(const struct controls *controls, size_t place)
{
    const struct binding *binding = &controls->bindings.items[place];
    const struct field *field = binding->field;
    bool is_command = field->labels.count > 0 && !binding->channel->held;
    double amount = controls->pressed[place];
    if (!is_command && controls->down[place] > 0)
        amount = controls->down[place];

    bool is_on_or_off = field->labels.count > 0 || field->type == RTK_BOOL;
    return is_on_or_off ? amount >= HALF_WAY : amount;
}

static double number_at(const struct controls *controls, const struct field *field, uint32_t index)
{
    double rest = field_clamp(field, 0);
    double number = rest;
    for (size_t i = 0; i < controls->bindings.count; i++) {
        const struct binding *binding = &controls->bindings.items[i];
        double amount = amount_of(controls, i);
        if (binding->field != field || binding->index != index || amount == 0)
            continue;
        number =
            field->labels.count > 0 ? binding->value : number + amount * (binding->value - rest);
    }
    return field_clamp(field, type_is_float(field->type) ? number : round(number));
}

static bool set_value(const struct controls *controls, struct path path, struct inputs *inputs,
                      struct error *error)
{
    struct value value = {.kind = VALUE_F64, .real = number_at(controls, path.field, path.index)};
    if (path.field->scale != 0)
        value.real = field_in_unit(path.field, value.real);
    else if (!type_is_float(path.field->type))
        value = (struct value){.kind = VALUE_SIGNED, .integer = (int64_t)value.real};
    return inputs_edit(inputs, &(struct edit){EDIT_SET_IN_ROW, path, value}, error);
}

static bool add_row(const struct controls *controls, const struct channel *channel,
                    struct inputs *inputs, struct error *error)
{
    struct path path = {.channel = channel, .index = NO_INDEX};
    bool good = inputs_edit(inputs, &(struct edit){.kind = EDIT_NEW_ROW, .path = path}, error);

    /* A new row is zeroed, which not every field allows. */
    for (path.field = channel->fields; path.field < channel->fields + channel->field_count;
         path.field++) {
        bool needs_value = type_width(path.field->type) > 0 && field_clamp(path.field, 0) != 0;
        for (path.index = 0; good && needs_value && path.index < path.field->count; path.index++)
            good = set_value(controls, path, inputs, error);
    }

    for (size_t i = 0; good && i < controls->bindings.count; i++) {
        const struct binding *binding = &controls->bindings.items[i];
        path = (struct path){.channel = channel, .field = binding->field, .index = binding->index};
        if (binding->channel == channel)
            good = set_value(controls, path, inputs, error);
    }
    return good;
}

static bool has_row(const struct controls *controls, const struct channel *channel)
{
    for (size_t i = 0; i < controls->bindings.count; i++) {
        if (controls->bindings.items[i].channel == channel &&
            (channel->held || amount_of(controls, i) > 0))
            return true;
    }
    return false;
}

bool controls_apply(struct controls *controls, bool pilot_drives, struct inputs *inputs,
                    struct error *error)
{
    bool good = true;
    for (uint32_t i = 0; good && i < controls->schema->declared_count; i++) {
        const struct channel *channel = &controls->schema->channels[i];
        struct path path = {.channel = channel, .index = NO_INDEX};
        if (channel->kind != CHANNEL_INPUT)
            continue;

        if (pilot_drives)
            good = inputs_edit(inputs, &(struct edit){.kind = EDIT_RELEASE, .path = path}, error);
        else if (has_row(controls, channel))
            good = add_row(controls, channel, inputs, error);
        else if (!channel->held && controls->schema->pilot)
            good = inputs_edit(inputs, &(struct edit){.kind = EDIT_EMPTY, .path = path}, error);
    }
    memset(controls->pressed, 0, sizeof controls->pressed);
    return good;
}
