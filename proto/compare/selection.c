#include "selection.h"

void selection_init(struct selection *selection, const struct rules *rules,
                    const struct channel *channel)
{
    *selection = (struct selection){.channel = channel};
    for (size_t i = 0; i < rules->count; i++) {
        struct selector selector = {.rule = rules->items[i]};
        selection->by_only |= selector.rule->kind == RULE_ONLY;
        if (selector.rule->kind != RULE_RENAME &&
            pattern_takes_channel(&selector.rule->pattern, channel, &selector.rest))
            *APPEND(selection->selectors, selection->count) = selector;
    }
}

void selection_free(struct selection *selection)
{
    free(selection->selectors);
}

/* How much of a field the rules of one kind take. */
static enum extent taken(const struct selection *selection, enum rule_kind kind,
                         const struct field *field)
{
    enum extent extent = EXTENT_NONE;
    for (size_t i = 0; i < selection->count; i++) {
        const struct selector *selector = &selection->selectors[i];
        if (selector->rule->kind != kind || !pattern_takes_field(&selector->rest, field))
            continue;
        if (!selector->rest.key && (!selector->rest.index || field->count == 1))
            return EXTENT_ALL;
        extent = EXTENT_SOME;
    }
    return extent;
}

enum extent selection_of_field(const struct selection *selection, const struct field *field)
{
    enum extent wanted = selection->by_only ? taken(selection, RULE_ONLY, field) : EXTENT_ALL;
    enum extent ignored = taken(selection, RULE_IGNORE, field);
    if (wanted == EXTENT_NONE || ignored == EXTENT_ALL)
        return EXTENT_NONE;
    return ignored == EXTENT_SOME ? EXTENT_SOME : wanted;
}

bool selection_has_channel(const struct selection *selection)
{
    for (uint32_t i = 0; i < selection->channel->field_count; i++) {
        if (selection_of_field(selection, &selection->channel->fields[i]) != EXTENT_NONE)
            return true;
    }
    return false;
}

/* Without rows, the question is whether the value is selected in any row at all. */
static bool takes_row(const struct selection *selection, const struct selector *selector,
                      struct spot spot)
{
    if (!spot.rows)
        return !selector->rest.key || selector->rule->kind == RULE_ONLY;
    return pattern_takes_row(&selector->rest, selection->channel, spot.rows, spot.row);
}

/* The last rule of a kind that takes the value, or NULL. */
static const struct rule *rule_for(const struct selection *selection, enum rule_kind kind,
                                   struct spot spot)
{
    for (size_t i = selection->count; i-- > 0;) {
        const struct selector *selector = &selection->selectors[i];
        if (selector->rule->kind == kind && pattern_takes_field(&selector->rest, spot.field) &&
            pattern_takes_index(&selector->rest, spot.index) &&
            takes_row(selection, selector, spot))
            return selector->rule;
    }
    return NULL;
}

bool selection_has_value(const struct selection *selection, struct spot spot)
{
    return (!selection->by_only || rule_for(selection, RULE_ONLY, spot)) &&
           !rule_for(selection, RULE_IGNORE, spot);
}

bool selection_has_index(const struct selection *selection, const struct field *field,
                         uint32_t index)
{
    return selection_has_value(selection, (struct spot){NULL, 0, field, index});
}

bool selection_has_row(const struct selection *selection, const struct rows *rows, uint32_t row)
{
    for (uint32_t i = 0; i < selection->channel->field_count; i++) {
        const struct field *field = &selection->channel->fields[i];
        for (uint32_t index = 0; index < field->count; index++) {
            if (selection_has_value(selection, (struct spot){rows, row, field, index}))
                return true;
        }
    }
    return false;
}

bool selection_tolerates_field(const struct selection *selection, const struct field *field)
{
    return field_is_measure(field) && taken(selection, RULE_TOLERANCE, field) != EXTENT_NONE;
}

bool selection_is_exact(const struct selection *selection, const struct field *field)
{
    return selection_of_field(selection, field) == EXTENT_ALL &&
           !selection_tolerates_field(selection, field);
}

bool selection_needs_rows(const struct selection *selection)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct selector *selector = &selection->selectors[i];
        if (selector->rule->kind == RULE_ONLY && !selector->rest.key)
            return false;
    }
    return selection->by_only;
}

bool selection_finds_row(const struct selection *selection, const struct channel *channel,
                         const struct rows *rows)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct selector *selector = &selection->selectors[i];
        for (uint32_t row = 0; selector->rule->kind == RULE_ONLY && row < rows->count; row++) {
            if (pattern_takes_row(&selector->rest, channel, rows, row))
                return true;
        }
    }
    return false;
}

bool selection_tolerance(const struct selection *selection, struct spot spot, double *tolerance)
{
    const struct rule *rule =
        field_is_measure(spot.field) ? rule_for(selection, RULE_TOLERANCE, spot) : NULL;
    if (rule)
        *tolerance = rule->tolerance;
    return rule != NULL;
}
