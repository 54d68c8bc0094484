#include "naive.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

/* One channel in one frame. */
struct scene {
    const struct plan *plan;
    int channel;
    const struct planned_field *fields[2];
    json_t *rows[2];
};

static json_t *read_lines(const char *text)
{
    json_t *lines = json_array();
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        json_array_append_new(
            lines, json_loadb(text, (size_t)(end - text), JSON_DECODE_INT_AS_REAL, NULL));
    return lines;
}

/* A held channel keeps its rows through the frames that have no line for it. */
static void update_rows(json_t *rows, json_t *lines, const struct planned_channel *channel,
                        uint64_t frame)
{
    bool stale = channel->held;
    if (!stale)
        json_array_clear(rows);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *line = json_array_get(lines, i);
        if (json_real_value(json_object_get(line, "frame")) != (double)frame ||
            strcmp(json_string_value(json_object_get(line, "channel")), channel->name) != 0)
            continue;
        if (stale)
            json_array_clear(rows);
        stale = false;
        if (!json_object_get(line, "$empty"))
            json_array_append(rows, line);
    }
}

static json_t *field_of(const struct scene *scene, int build, size_t row, int meaning)
{
    return json_object_get(json_array_get(scene->rows[build], row),
                           scene->fields[build][meaning].name);
}

static json_t *value_at(json_t *field, int index)
{
    return json_is_array(field) ? json_array_get(field, (size_t)index) : field;
}

static int length_of(const struct planned_field *field)
{
    if (!field->name)
        return 0;
    return field->type == RTK_TEXT ? 1 : (int)field->count;
}

static int name_of_row(const struct scene *scene, int build, size_t row)
{
    return scene->fields[build][ID].is_key ? (int)json_real_value(field_of(scene, build, row, ID))
                                           : (int)row;
}

/* For a row that is ANY: whether `only` takes the value in some row, or another rule in all. */
static bool has_rule(const struct scene *scene, unsigned kind, int row, int meaning, int index)
{
    for (int i = 0; i < scene->plan->rule_count; i++) {
        const struct planned_rule *rule = &scene->plan->rules[i];
        if (rule->kind == kind && rule->channel == scene->channel &&
            (rule->row == ANY || rule->row == row || (row == ANY && kind == ONLY)) &&
            (rule->meaning == ANY || rule->meaning == meaning) &&
            (rule->index == ANY || rule->index == index))
            return true;
    }
    return false;
}

static bool is_selected(const struct scene *scene, int row, int meaning, int index)
{
    bool any_only = false;
    for (int i = 0; i < scene->plan->rule_count; i++)
        any_only |= scene->plan->rules[i].kind == ONLY;
    return (!any_only || has_rule(scene, ONLY, row, meaning, index)) &&
           !has_rule(scene, IGNORE, row, meaning, index);
}

/* With `lost_only`, among the values that the new build no longer has. */
static bool selects_any(const struct scene *scene, int row, bool lost_only)
{
    for (int meaning = 0; meaning < MEANINGS; meaning++) {
        for (int index = lost_only ? length_of(&scene->fields[NEW][meaning]) : 0;
             index < length_of(&scene->fields[OLD][meaning]); index++) {
            if (is_selected(scene, row, meaning, index))
                return true;
        }
    }
    return false;
}

/* The plan's turns are either the same, or far more than the tolerance apart. */
static bool is_same_turn(json_t *a, json_t *b)
{
    bool equal = true, opposite = true;
    for (int i = 0; i < 4; i++) {
        equal &= json_real_value(value_at(a, i)) == json_real_value(value_at(b, i));
        opposite &= json_real_value(value_at(a, i)) == -json_real_value(value_at(b, i));
    }
    return equal || opposite;
}

static bool value_agrees(const struct scene *scene, size_t old, size_t new, int meaning, int index)
{
    int row = name_of_row(scene, OLD, old);
    json_t *a = field_of(scene, OLD, old, meaning), *b = field_of(scene, NEW, new, meaning);
    if (!is_selected(scene, row, meaning, index) ||
        json_equal(value_at(a, index), value_at(b, index)))
        return true;
    if (!has_rule(scene, TOLERATE, row, meaning, index))
        return false;
    if (meaning == TURN)
        return is_same_turn(a, b);
    return fabs(json_real_value(value_at(a, index)) - json_real_value(value_at(b, index))) <=
           TOLERANCE;
}

/* The old key, if the new build has its fields; and else the key fields that both have. */
static bool is_identifying(const struct scene *scene, int meaning)
{
    const struct planned_field *old = scene->fields[OLD], *new = scene->fields[NEW];
    bool old_key_serves = old[ID].is_key && new[ID].name && (!old[TEAM].is_key || new[TEAM].name);
    return old[meaning].name && new[meaning].name &&
           (old[meaning].is_key || (!old_key_serves && new[meaning].is_key));
}

static bool rows_agree(const struct scene *scene, size_t old, size_t new)
{
    if (!scene->fields[OLD][ID].is_key && !scene->fields[NEW][ID].is_key && old != new)
        return false;

    for (int meaning = 0; meaning < MEANINGS; meaning++) {
        if (is_identifying(scene, meaning) &&
            !json_equal(field_of(scene, OLD, old, meaning), field_of(scene, NEW, new, meaning)))
            return false;
        for (int index = 0; index < length_of(&scene->fields[OLD][meaning]) &&
                            index < length_of(&scene->fields[NEW][meaning]);
             index++) {
            if (!value_agrees(scene, old, new, meaning, index))
                return false;
        }
    }
    return true;
}

static bool row_counts(const struct scene *scene, int build, size_t row)
{
    return selects_any(scene, name_of_row(scene, build, row), false);
}

/* Tries every way to give each old row, from this one on, a new row that is not taken. */
static bool can_be_matched(const struct scene *scene, size_t old, unsigned taken)
{
    size_t new_count = json_array_size(scene->rows[NEW]);
    if (old == json_array_size(scene->rows[OLD])) {
        for (size_t new = 0; new < new_count; new ++) {
            if (!(taken >> new & 1) && row_counts(scene, NEW, new))
                return false;
        }
        return true;
    }

    for (size_t new = 0; new < new_count; new ++) {
        if (!(taken >> new & 1) && rows_agree(scene, old, new) &&
            can_be_matched(scene, old + 1, taken | 1u << new))
            return true;
    }
    return !row_counts(scene, OLD, old) && can_be_matched(scene, old + 1, taken);
}

static void compare_channel(struct scene *scene, json_t *lines[2], uint64_t last_frame,
                            struct naive_verdict *verdict)
{
    if (selects_any(scene, ANY, true))
        verdict->frame = 0;

    for (uint64_t frame = 0; frame <= last_frame && frame < verdict->frame; frame++) {
        for (int build = OLD; build <= NEW; build++)
            update_rows(scene->rows[build], lines[build],
                        &scene->plan->builds[build].channels[scene->channel], frame);
        for (size_t row = 0; row < json_array_size(scene->rows[OLD]); row++)
            verdict->selects_a_row |= row_counts(scene, OLD, row);
        if (!can_be_matched(scene, 0, 0))
            verdict->frame = frame;
    }
}

struct naive_verdict naive_compare(const struct plan *plan, char *const dumps[2],
                                   uint64_t last_frame)
{
    struct naive_verdict verdict = {NO_FRAME, false};
    json_t *lines[2] = {read_lines(dumps[OLD]), read_lines(dumps[NEW])};
    for (int channel = 0; channel < CHANNELS; channel++) {
        struct scene scene = {
            plan,
            channel,
            {plan->builds[OLD].channels[channel].fields,
             plan->builds[NEW].channels[channel].fields},
            {json_array(), json_array()},
        };
        compare_channel(&scene, lines, last_frame, &verdict);
        json_decref(scene.rows[OLD]);
        json_decref(scene.rows[NEW]);
    }
    json_decref(lines[OLD]);
    json_decref(lines[NEW]);
    return verdict;
}
