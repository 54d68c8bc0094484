#include "bindings.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <strings.h>

#include "core/types.h"
#include "parse/number.h"

/* Every key that there is, in the order in which buttons get them. */
static const char *const keys[] = {
    "Space", "Z",     "X",     "C",       "V",         "B",    "N",     "M",    "Q",  "E", "R", "F",
    "G",     "H",     "T",     "Y",       "U",         "O",    "P",     "1",    "2",  "3", "4", "5",
    "6",     "7",     "8",     "9",       "0",         "A",    "D",     "S",    "W",  "J", "L", "K",
    "I",     "Enter", "Shift", "Control", "Backspace", "Left", "Right", "Down", "Up",
};

/* For the least and the most of a value with a sign. Every other pair is upright. */
static const char *const axes[][2] = {
    {"Left", "Right"}, {"Down", "Up"}, {"A", "D"}, {"S", "W"}, {"J", "L"}, {"K", "I"},
};

static const char *key_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcasecmp(name, keys[i]) == 0)
            return keys[i];
    }
    return NULL;
}

static bool has_range(const struct field *field)
{
    return field->min != 0 || field->max != 0;
}

double field_clamp(const struct field *field, double number)
{
    if (has_range(field))
        return fmin(fmax(number, field->min), field->max);
    if (type_is_float(field->type))
        return fmin(fmax(number, -FLT_MAX), FLT_MAX);

    /* Only so far as a double is exact. */
    int bits = (int)fmin(field->width * CHAR_BIT, DBL_MANT_DIG) - type_is_signed(field->type);
    double most = field->type == RTK_BOOL ? 1 : ldexp(1, bits) - 1;
    if (field->labels.count > 0)
        most = (double)field->labels.count - 1;
    return fmin(fmax(number, type_is_signed(field->type) && !field->labels.count ? -most - 1 : 0),
                most);
}

/* What a key gives unless it is told otherwise: an end of the range, or without one a unit. */
static double extreme(const struct field *field, int sign)
{
    double unit = field->scale != 0 ? ceil(1 / fabs(field->scale)) : 1;
    return field_clamp(field, sign * (has_range(field) ? INFINITY : unit));
}

static void add(struct bindings *bindings, struct binding binding)
{
    if (bindings->count < MOST_BINDINGS)
        bindings->items[bindings->count++] = binding;
}

static bool parse_value(struct binding *binding, const char *text, struct error *error)
{
    const struct field *field = binding->field;
    int64_t label = labels_find(&field->labels, text, strlen(text));
    if (label >= 0)
        binding->value = (double)label;
    else if (rtk_parse_double(text, NULL, &binding->value))
        return fail(error, "\"%.100s\" is no number%s", text,
                    field->labels.count > 0 ? ", nor one of its labels" : "");
    else if (field->scale != 0)
        binding->value = round(binding->value / field->scale);

    if (!type_is_float(field->type) && binding->value != round(binding->value))
        return fail(error, "%.100s is no whole number", text);
    return field_clamp(field, binding->value) == binding->value ||
           fail(error, "%.100s is out of its range", text);
}

/* KEY, KEY=VALUE or KEY[INDEX]=VALUE. */
static bool parse_binding(struct binding *binding, char *word, struct error *error)
{
    char *value = strchr(word, '=');
    if (value)
        *value++ = '\0';

    char *index = strchr(word, '[');
    if (index) {
        *index++ = '\0';
        char *end;
        unsigned long number = strtoul(index, &end, 10);
        if (end == index || strcmp(end, "]") != 0 || number >= binding->field->count)
            return fail(error, "[%.100s is not one of its indexes", index);
        binding->index = (uint32_t)number;
    }

    binding->key = key_named(word);
    binding->value = extreme(binding->field, 1);
    if (!binding->key)
        return fail(error,
                    "\"%.100s\" is no key: use a letter, a digit, Left, Right, Up, Down, Space, "
                    "Enter, Shift, Control or Backspace",
                    word);
    return !value || parse_value(binding, value, error);
}

static bool add_suggested(struct bindings *bindings, struct binding blank, struct error *error)
{
    char *text = copy_text(blank.field->keys);
    char *rest = NULL;
    bool good = true;
    for (char *word = strtok_r(text, " ", &rest); good && word; word = strtok_r(NULL, " ", &rest)) {
        struct binding binding = blank;
        good = parse_binding(&binding, word, error);
        add(bindings, binding);
    }
    free(text);
    return good || fail_in(error, "the keys of %s.%s", blank.channel->name, blank.field->name);
}

/* Each label, or each end of the range, that is not the value at rest. They have no keys yet. */
static void add_usual(struct bindings *bindings, struct binding binding)
{
    const struct field *field = binding.field;
    double rest = field_clamp(field, 0);
    for (size_t label = 0; label < field->labels.count; label++) {
        binding.value = (double)label;
        bool does_nothing =
            binding.value == rest &&
            (binding.channel->held || strcmp(field->labels.items[label], "none") == 0);
        if (!does_nothing && field_clamp(field, binding.value) == binding.value)
            add(bindings, binding);
    }
    for (int sign = -1; field->labels.count == 0 && sign <= 1; sign += 2) {
        binding.value = extreme(field, sign);
        if (binding.value != rest)
            add(bindings, binding);
    }
}

static bool is_free(const struct bindings *bindings, const char *key)
{
    for (size_t i = 0; i < bindings->count; i++) {
        if (bindings->items[i].key && strcmp(bindings->items[i].key, key) == 0)
            return false;
    }
    return true;
}

/* Whether this binding and the next are the two ends of one value. */
static bool begins_axis(const struct bindings *bindings, size_t place)
{
    const struct binding *low = &bindings->items[place];
    return place + 1 < bindings->count && low[1].field == low->field &&
           low[1].index == low->index && low->field->labels.count == 0;
}

/* A button called left or a gets that key. */
static void give_namesakes(struct bindings *bindings)
{
    for (size_t i = 0; i < bindings->count; i++) {
        struct binding *binding = &bindings->items[i];
        const struct field *field = binding->field;
        const char *name =
            field->labels.count > 0 ? field->labels.items[(size_t)binding->value] : field->name;
        const char *key = key_named(strcmp(name, "start") == 0 ? "Enter" : name);
        bool is_button = field->labels.count > 0 || (field->count == 1 && extreme(field, -1) == 0);
        if (!binding->key && is_button && key && is_free(bindings, key))
            binding->key = key;
    }
}

static void give_axes(struct bindings *bindings)
{
    for (size_t i = 0; i < bindings->count; i++) {
        struct binding *low = &bindings->items[i];
        if (low->key || !begins_axis(bindings, i))
            continue;

        bool is_upright = low->index == 1 || strcmp(low->field->name, "y") == 0;
        for (size_t axis = is_upright; !low->key && axis < COUNT_OF(axes); axis += 1 + is_upright) {
            if (is_free(bindings, axes[axis][0]) && is_free(bindings, axes[axis][1])) {
                low[0].key = axes[axis][0];
                low[1].key = axes[axis][1];
            }
        }
    }
}

static void give_the_rest(struct bindings *bindings)
{
    for (size_t i = 0; i < bindings->count; i++) {
        for (size_t key = 0; !bindings->items[i].key && key < COUNT_OF(keys); key++) {
            if (is_free(bindings, keys[key]))
                bindings->items[i].key = keys[key];
        }
    }
}

static bool add_field(struct bindings *bindings, struct binding binding, struct error *error)
{
    const struct field *field = binding.field;
    if (type_width(field->type) == 0)
        return true;
    if (field->keys)
        return strcmp(field->keys, "none") == 0 || add_suggested(bindings, binding, error);

    for (; !field_is_key(field) && binding.index < field->count && bindings->count < MOST_BINDINGS;
         binding.index++)
        add_usual(bindings, binding);
    return true;
}

bool bindings_make(struct bindings *bindings, const struct schema *schema, struct error *error)
{
    bindings->count = 0;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        for (uint32_t j = 0; channel->kind == CHANNEL_INPUT && j < channel->field_count; j++) {
            struct binding blank = {.channel = channel, .field = &channel->fields[j]};
            if (!add_field(bindings, blank, error))
                return false;
        }
    }
    give_namesakes(bindings);
    give_axes(bindings);
    give_the_rest(bindings);
    return true;
}

void write_bindings(struct json_writer *json, const char *key, const struct bindings *bindings)
{
    write_array(json, key);
    for (size_t i = 0; i < bindings->count; i++) {
        const struct binding *binding = &bindings->items[i];
        write_object(json, NULL);
        write_text(json, "key", binding->key);
        write_text(json, "channel", binding->channel->name);
        write_text(json, "field", binding->field->name);
        write_natural(json, "index", binding->index);
        write_double(json, "value", field_in_unit(binding->field, binding->value));
        write_end(json);
    }
    write_end(json);
}
