#include "rules.h"

struct rule *rules_add(struct rules *rules, enum rule_kind kind, const char *pattern,
                       struct error *error)
{
    struct rule *rule = allocate(1, sizeof *rule);
    rule->kind = kind;
    if (kind == RULE_RENAME) {
        rule->pattern.text = copy_text(pattern);
    } else if (!pattern_parse(&rule->pattern, pattern, error)) {
        free(rule);
        return NULL;
    }
    return *APPEND(rules->items, rules->count) = rule;
}

void rules_combine(struct rules *combined, const struct rules *earlier, const struct rules *later)
{
    bool later_selects = false;
    for (size_t i = 0; i < later->count; i++)
        later_selects |= later->items[i]->kind == RULE_ONLY;

    *combined = (struct rules){.borrowed = true};
    for (size_t i = 0; i < earlier->count; i++) {
        if (!later_selects || earlier->items[i]->kind != RULE_ONLY)
            *APPEND(combined->items, combined->count) = earlier->items[i];
    }
    for (size_t i = 0; i < later->count; i++)
        *APPEND(combined->items, combined->count) = later->items[i];
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; !rules->borrowed && i < rules->count; i++) {
        pattern_free(&rules->items[i]->pattern);
        free(rules->items[i]->new_name);
        free(rules->items[i]);
    }
    free(rules->items);
    *rules = (struct rules){0};
}

const char *rule_option(const struct rule *rule)
{
    static const char *const options[] = {"--only", "--ignore", "--tolerance", "--rename"};
    return options[rule->kind];
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

const char *rules_renamed(const struct rules *rules, const char *old_name)
{
    const char *by_last_part = NULL;
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        if (rule->kind == RULE_RENAME && strcmp(rule->pattern.text, old_name) == 0)
            return last_part(rule->new_name);
        if (rule->kind == RULE_RENAME && strcmp(rule->pattern.text, last_part(old_name)) == 0)
            by_last_part = last_part(rule->new_name);
    }
    return by_last_part;
}

bool rules_ignore_setting(const struct rules *rules, const char *name)
{
    for (size_t i = 0; i < rules->count; i++) {
        struct rule *rule = rules->items[i];
        if (rule->kind == RULE_IGNORE && strcmp(rule->pattern.text, name) == 0) {
            rule->matched_name = rule->matched_row = true;
            return true;
        }
    }
    return false;
}

static bool takes(const struct rule *rule, const struct channel *channel, struct pattern_rest *rest)
{
    return rule->kind != RULE_RENAME && pattern_takes_channel(&rule->pattern, channel, rest);
}

bool field_is_measure(const struct field *field)
{
    return type_is_number(field->type) && field->labels.count == 0 && field->role != RTK_KEY &&
           field->role != RTK_AHEAD && field->role != RTK_PARENT;
}

void rules_note_schema(const struct rules *rules, const struct schema *schema)
{
    for (size_t i = 0; i < rules->count; i++) {
        struct rule *rule = rules->items[i];
        for (uint32_t j = 0; j < schema->count; j++) {
            struct pattern_rest rest;
            if (!takes(rule, &schema->channels[j], &rest))
                continue;
            rule->matched_name = true;
            if (!rest.key)
                rule->matched_row = true;

            for (uint32_t k = 0; k < schema->channels[j].field_count; k++) {
                const struct field *field = &schema->channels[j].fields[k];
                if (field_is_measure(field) && pattern_takes_field(&rest, field))
                    rule->matched_measure = true;
            }
        }
    }
}

bool rules_note_frame(const struct rules *rules, const struct schema *schema,
                      const struct frame *frame)
{
    bool looking = false;
    for (size_t i = 0; i < rules->count; i++) {
        struct rule *rule = rules->items[i];
        for (uint32_t j = 0; j < schema->count && !rule->matched_row; j++) {
            const struct rows *rows = &frame->channels[j];
            struct pattern_rest rest;
            if (!takes(rule, &schema->channels[j], &rest))
                continue;

            looking = true;
            for (uint32_t row = 0; rows->fresh && row < rows->count; row++) {
                if (pattern_takes_row(&rest, &schema->channels[j], rows, row))
                    rule->matched_row = true;
            }
        }
    }
    return looking;
}

static void replace(char **name, const char *new_name)
{
    free(*name);
    *name = copy_text(new_name);
}

/* The place of a field or a label may be given by its channel's old name or by its new one. */
static const char *renamed_within(const struct rules *rules, const char *old_place,
                                  const char *new_place, const char *name)
{
    char *by_old = format_text("%s.%s", old_place, name);
    char *by_new = format_text("%s.%s", new_place, name);
    const char *found = rules_renamed(rules, by_old);
    if (!found)
        found = rules_renamed(rules, by_new);
    free(by_old);
    free(by_new);
    return found;
}

/* In these, a rename holds if the actual schema has the new name, or if there is no such schema. */

static void rename_labels(const struct rules *rules, struct field *field, const char *old_place,
                          const char *channel_name, const struct field *now)
{
    char *new_place = format_text("%s.%s", channel_name, field->name);
    for (size_t i = 0; i < field->labels.count; i++) {
        const char *label = renamed_within(rules, old_place, new_place, field->labels.items[i]);
        if (label && (!now || labels_find(&now->labels, label, strlen(label)) >= 0) &&
            labels_find(&field->labels, label, strlen(label)) < 0 && !strchr(label, '|'))
            replace(&field->labels.items[i], label);
    }
    free(new_place);
}

static void rename_fields(const struct rules *rules, struct channel *channel, const char *old_name,
                          const struct channel *actual)
{
    channel_own_fields(channel);
    for (uint32_t i = 0, place = 0; i < channel->field_count; i++) {
        struct field *field = &channel->fields[i];
        char *old_place = format_text("%s.%s", old_name, field->name);
        const char *name = renamed_within(rules, old_name, channel->name, field->name);
        if (name && (actual ? channel_field(actual, name) != NULL : is_identifier(name)) &&
            !channel_field(channel, name))
            replace(&field->name, name);

        const struct field *now = actual ? channel_next_field(actual, field->name, &place) : NULL;
        if (now || !actual)
            rename_labels(rules, field, old_place, channel->name, now);
        free(old_place);
    }
}

static bool has_renames(const struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i]->kind == RULE_RENAME)
            return true;
    }
    return false;
}

void rules_rename_schema(const struct rules *rules, struct schema *renamed,
                         const struct schema *recorded, const struct schema *actual)
{
    struct schema declared;
    schema_copy(&declared, recorded, false);
    for (uint32_t i = 0; has_renames(rules) && i < declared.count; i++) {
        struct channel *channel = &declared.channels[i];
        const char *name = rules_renamed(rules, channel->name);
        if (name && (actual ? schema_channel(actual, name) != NULL : is_identifier(name)) &&
            !schema_channel(&declared, name))
            replace(&channel->name, name);

        const struct channel *now = actual ? schema_channel(actual, channel->name) : NULL;
        if (now || !actual)
            rename_fields(rules, channel, recorded->channels[i].name, now);
    }
    schema_copy(renamed, &declared, recorded->pilot);
    schema_free(&declared);
}
