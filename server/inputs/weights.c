#include "weights.h"

#include "core/types.h"
#include "session/parse_value.h"

#define HEAVIEST 1e9

struct choice {
    struct value value; /* VALUE_NONE for `*` */
    double weight;
};

struct choices {
    struct choice *items;
    size_t count;
    double total;
};

static void add_choice(struct choices *choices, struct value value, double weight)
{
    *APPEND(choices->items, choices->count) = (struct choice){value, weight};
    choices->total += weight;
}

static bool is_named(const struct choices *choices, const struct value *value)
{
    for (size_t i = 0; i < choices->count; i++) {
        if (value_number(&choices->items[i].value) == value_number(value))
            return true;
    }
    return false;
}

static bool read_word(struct choices *choices, const struct field *field, char *word,
                      double *others, struct error *error)
{
    char *equals = strrchr(word, '=');
    double weight;
    if (!equals || rtk_parse_double(equals + 1, NULL, &weight) || weight < 0 || weight > HEAVIEST)
        return fail(error, "\"%.100s\" must be VALUE=WEIGHT, with a weight from 0 to 1e9", word);

    *equals = '\0';
    if (strcmp(word, "*") == 0) {
        *others = weight;
        return true;
    }

    struct value value;
    if (!parse_value(&value, field, word, NULL, NULL, error))
        return false;

    struct value admitted = value;
    if (!value_admit(field, &admitted, error))
        return false;
    if (is_named(choices, &value))
        return fail(error, "%.100s is named twice", word);
    add_choice(choices, value, weight);
    return true;
}

static void add_others(struct choices *choices, const struct field *field, double weight)
{
    size_t count = field->type == RTK_BOOL ? 2 : field->labels.count;
    if (count == 0)
        add_choice(choices, (struct value){0}, weight);

    for (size_t i = 0; i < count; i++) {
        struct value value = {.kind = VALUE_UNSIGNED, .natural = i};
        struct value admitted = value;
        if (!is_named(choices, &value) && value_admit(field, &admitted, &(struct error){0}))
            add_choice(choices, value, weight);
    }
}

/* Free the items in any case. */
static bool read_choices(struct choices *choices, const struct field *field, struct error *error)
{
    *choices = (struct choices){0};
    if (!type_width(field->type))
        return fail(error, "a text or bytes cannot have any");

    char *text = copy_text(field->weights);
    char *rest;
    double others = 1;
    bool good = true;
    for (char *word = strtok_r(text, " ", &rest); good && word; word = strtok_r(NULL, " ", &rest))
        good = read_word(choices, field, word, &others, error);
    free(text);

    if (good)
        add_others(choices, field, others);
    return good && (choices->total > 0 || fail(error, "they are all 0"));
}

bool weights_check(const struct schema *schema, struct error *error)
{
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        for (uint32_t f = 0; channel->kind == CHANNEL_INPUT && f < channel->field_count; f++) {
            const struct field *field = &channel->fields[f];
            struct choices choices = {0};
            bool good = !field->weights || read_choices(&choices, field, error);
            free(choices.items);
            if (!good)
                return fail_in(error, "the weights of %s.%s", channel->name, field->name);
        }
    }
    return true;
}

bool weights_draw(const struct field *field, rtk_random *random, struct value *value)
{
    if (!field->weights)
        return false;

    struct choices choices;
    struct error checked_before;
    *value = (struct value){0};
    if (read_choices(&choices, field, &checked_before)) {
        double left = rtk_random_unit(random) * choices.total;
        for (size_t i = 0; i < choices.count && left >= 0; i++) {
            if (choices.items[i].weight > 0)
                *value = choices.items[i].value;
            left -= choices.items[i].weight;
        }
    }
    free(choices.items);
    return value->kind != VALUE_NONE;
}
