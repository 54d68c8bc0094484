/* Reads conditions: "speed > 0.5", "state == air", "pushing" and "not pushing". */
#include <string.h>

#include "animation/linker.h"
#include "parse/number.h"

#define SIGNS "<>=!"

enum {
    MOST_WORDS = 3
};

typedef struct words {
    char word[MOST_WORDS][RTK_MAX_NAME_LENGTH + 1];
    int count;
} words;

typedef struct comparison {
    const char *sign;
    uint32_t orders;
} comparison;

static const comparison comparisons[] = {
    {"<", RTK_BELOW},
    {"<=", RTK_BELOW | RTK_EQUAL},
    {"==", RTK_EQUAL},
    {"!=", RTK_BELOW | RTK_ABOVE},
    {">=", RTK_ABOVE | RTK_EQUAL},
    {">", RTK_ABOVE},
};

/* In the order of their values. */
static const rtk_graph_input clock_values[RTK_FIRST_INPUT - RTK_VALUE_TIME] = {
    {"time", NULL},
    {"phase", NULL},
    {"finished", RTK_BOOLEAN_LABELS},
};

/* A value's name and labels. The name is NULL where the graph and the game have no such value. */
static rtk_graph_input describe_value(const rtk_linker *linker, uint32_t value)
{
    const rtk_vocabulary *game = linker->vocabulary;
    if (value < linker->source->parameter_count)
        return (rtk_graph_input){linker->source->parameters[value], NULL};
    if (value >= RTK_VALUE_TIME && value < RTK_FIRST_INPUT)
        return clock_values[value - RTK_VALUE_TIME];
    if (game && value >= RTK_FIRST_INPUT && value - RTK_FIRST_INPUT < game->input_count)
        return game->inputs[value - RTK_FIRST_INPUT];
    return (rtk_graph_input){NULL, NULL};
}

/* Without a vocabulary, an unknown name gives RTK_ABSENT. */
bool rtk_link_value(rtk_linker *linker, const char *name, uint32_t *value)
{
    for (*value = 0; *value < RTK_VALUES; ++*value) {
        const char *known = describe_value(linker, *value).name;
        if (known && strcmp(known, name) == 0)
            return true;
    }

    *value = RTK_ABSENT;
    const rtk_vocabulary *game = linker->vocabulary;
    if (!game)
        return true;

    rtk_linker_refuse(linker, "unknown parameter or input \"%s\"", name);
    for (uint32_t i = 0; i < game->input_count; i++)
        rtk_linker_offer(linker, game->inputs[i].name, i == 0);
    return false;
}

/* A comparison's sign is a word, with or without spaces around it. */
static bool split(const char *text, words *result)
{
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strchr(SIGNS, *text) ? strspn(text, SIGNS) : strcspn(text, SIGNS " ");
        if (result->count == MOST_WORDS || length > RTK_MAX_NAME_LENGTH)
            return false;
        memcpy(result->word[result->count++], text, length);
        text += length;
    }
    return true;
}

static bool find_label(const char *labels, const char *word, float *number)
{
    for (int index = 0; labels && *labels; index++) {
        size_t length = strcspn(labels, "|");
        if (length == strlen(word) && memcmp(labels, word, length) == 0) {
            *number = (float)index;
            return true;
        }
        labels += labels[length] ? length + 1 : length;
    }
    return false;
}

static bool link_comparison(rtk_linker *linker, const words *parts, rtk_condition *condition)
{
    uint32_t sign;
    rtk_names signs = RTK_NAMES(comparisons, sizeof comparisons / sizeof comparisons[0]);
    if (!rtk_link_value(linker, parts->word[0], &condition->value) ||
        !rtk_linker_find(linker, signs, "comparison", parts->word[1], &sign))
        return false;
    condition->orders = comparisons[sign].orders;

    const char *labels = describe_value(linker, condition->value).labels;
    const char *operand = parts->word[2];
    if (condition->value == RTK_ABSENT || find_label(labels, operand, &condition->number) ||
        !rtk_parse_float(operand, NULL, &condition->number))
        return true;
    return rtk_linker_refuse(linker, "%s is %s%s, never \"%s\"", parts->word[0],
                             labels ? "one of " : "a number", labels ? labels : "", operand);
}

bool rtk_link_condition(rtk_linker *linker, const char *text, rtk_condition *condition)
{
    words parts = {0};
    bool is_short = split(text, &parts);
    if (is_short && parts.count == MOST_WORDS)
        return link_comparison(linker, &parts, condition);

    bool negated = parts.count == 2 && strcmp(parts.word[0], "not") == 0;
    if (!is_short || (parts.count != 1 && !negated))
        return rtk_linker_refuse(
            linker, "a condition is like \"speed > 1\", \"pushing\" or \"not pushing\", not \"%s\"",
            text);

    condition->number = 0;
    condition->orders = negated ? RTK_EQUAL : RTK_BELOW | RTK_ABOVE;
    return rtk_link_value(linker, parts.word[parts.count - 1], &condition->value);
}
