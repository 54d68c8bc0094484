#include "cells.h"

#include <math.h>

#include "core/float_text.h"
#include "parse/number.h"
#include "trace/digest.h"

int score_order(const struct score *a, const struct score *b)
{
    for (size_t i = 0; i < MAX_AIMS; i++) {
        if (a->values[i] != b->values[i])
            return a->values[i] > b->values[i] ? 1 : -1;
    }
    return 0;
}

static bool resolve_field(struct path *path, const struct schema *schema, const char *text,
                          struct error *error)
{
    return path_resolve(path, schema, text, error) &&
           (path->field || fail(error, "%s is a whole row; add a field", text));
}

static bool add_axis(struct cells *cells, const struct schema *schema, const char *text,
                     struct error *error)
{
    const char *equals = strchr(text, '=');
    char *name = copy_span(text, strcspn(text, "="));
    struct axis *axis = APPEND(cells->axes, cells->axis_count);
    bool good = resolve_field(&axis->path, schema, name, error);
    free(name);
    if (!good)
        return false;

    const struct field *field = axis->path.field;
    if (!equals) {
        axis->size = type_is_float(field->type) || field->scale != 0;
        return true;
    }
    if (!type_is_number(field->type))
        return fail(error, "%s is no number, so it cannot have a size", field->name);
    return (!rtk_parse_double(equals + 1, NULL, &axis->size) && axis->size > 0) ||
           fail(error, "the size in %.100s must be a number above 0", text);
}

static bool add_aim(struct cells *cells, const struct schema *schema, struct wished_aim wished,
                    struct error *error)
{
    struct aim *aim = &cells->aims[cells->aim_count++];
    *aim = (struct aim){.kind = wished.is_minimized ? AIM_LOW : AIM_HIGH, .is_sum = true};
    struct path *path = &aim->path;
    const char *text = wished.path;
    if (!resolve_field(path, schema, text, error))
        return false;
    if (!path_is_one_value(path))
        return fail(error, "%s is more than one value; add an index", text);
    return type_width(path->field->type) || fail(error, "%s is no number", text);
}

/* A goal that says which way is better is steered toward. */
static void aim_at_goal(struct cells *cells)
{
    const struct condition *goal = &cells->goal;
    bool below = goal->accepted & ORDERING_LESS;
    bool above = goal->accepted & ORDERING_GREATER;
    const struct field *field = goal->path.field;
    struct aim aim = {goal->path, above ? AIM_HIGH : AIM_LOW, 0, false};
    if (!type_is_number(field->type) || (below && above))
        return;
    if (!below && !above && field->labels.count > 0)
        return;

    if (!below && !above)
        aim = (struct aim){goal->path, AIM_NEAR, (double)value_number(&goal->value), false};
    cells->aims[cells->aim_count++] = aim;
}

bool cells_init(struct cells *cells, const struct schema *schema, const struct wishes *wishes,
                struct error *error)
{
    *cells = (struct cells){0};
    if (wishes->goal && !condition_parse(&cells->goal, schema, wishes->goal, error))
        return fail_in(error, "--goal");
    cells->has_goal = wishes->goal != NULL;
    cells->are_chosen = wishes->cells->count > 0;

    /* The user's own aims are the better guide. */
    if (cells->has_goal && wishes->aim_count == 0)
        aim_at_goal(cells);
    for (size_t i = 0; i < wishes->aim_count; i++) {
        if (!add_aim(cells, schema, wishes->aims[i], error))
            return fail_in(error, wishes->aims[i].is_minimized ? "--minimize" : "--maximize");
    }
    for (size_t i = 0; i < wishes->cells->count; i++) {
        if (!add_axis(cells, schema, wishes->cells->items[i], error))
            return fail_in(error, "--cell");
    }
    return true;
}

void cells_free(struct cells *cells)
{
    free(cells->axes);
    condition_free(&cells->goal);
}

static void add_labels(struct cells *cells, struct path row)
{
    for (uint32_t i = 0; i < row.channel->field_count; i++) {
        row.field = &row.channel->fields[i];
        if (row.field->labels.count > 0 || row.field->type == RTK_BOOL)
            *APPEND(cells->axes, cells->axis_count) = (struct axis){row, 0};
    }
}

void cells_choose(struct cells *cells, const struct schema *schema, const struct frame *frame,
                  const struct axis *position)
{
    if (position) {
        *APPEND(cells->axes, cells->axis_count) = *position;
        add_labels(cells, position->path);
    }
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (channel->kind == CHANNEL_OUTPUT && channel->max_rows == 1 &&
            frame->channels[i].count == 1 && !(position && position->path.channel == channel))
            add_labels(cells, (struct path){.channel = channel, .index = NO_INDEX});
    }
    cells->are_chosen = true;
    cells->coarse_count = position && cells->axis_count > 1;
}

struct row_span {
    uint32_t first;
    uint32_t end;
};

static struct row_span rows_of(const struct path *path, const struct rows *rows)
{
    if (!path->has_key)
        return (struct row_span){0, rows->count};
    int64_t row = path_find_row(path, rows);
    return row < 0 ? (struct row_span){0} : (struct row_span){(uint32_t)row, (uint32_t)row + 1};
}

static double number_at(const struct path *path, const struct rows *rows, uint32_t row,
                        uint32_t index)
{
    struct value value = value_get(path->channel, rows, row, path->field, index);
    return (double)value_number(&value);
}

static uint64_t hash_value(const struct axis *axis, const struct rows *rows, uint32_t row,
                           uint32_t index)
{
    const struct path *path = &axis->path;
    const struct field *field = path->field;
    if (axis->size > 0) {
        double place = floor(number_at(path, rows, row, index) / axis->size) + 0.0; /* never -0 */
        uint64_t bits;
        memcpy(&bits, &place, sizeof bits);
        return bits ^ (bits >> 32);
    }
    if (type_width(field->type))
        return load_integer(field->type, rows_at(path->channel, rows, row) + field->offset +
                                             (size_t)index * field->width);

    struct value value = value_get(path->channel, rows, row, field, index);
    return digest_bytes(0, value.data, value.size);
}

size_t cells_locate(const struct cells *cells, const struct frame *frame, uint64_t salt,
                    uint64_t hashes[2])
{
    hashes[0] = salt;
    for (size_t i = 0; i < cells->axis_count; i++) {
        const struct axis *axis = &cells->axes[i];
        const struct path *path = &axis->path;
        const struct rows *rows = &frame->channels[path->channel->index];
        struct row_span range = rows_of(path, rows);
        uint32_t first = path->index == NO_INDEX ? 0 : path->index;
        uint32_t end = path->index == NO_INDEX ? path->field->count : first + 1;
        hashes[0] = hash_add(hashes[0], range.end - range.first);
        for (uint32_t row = range.first; row < range.end; row++) {
            for (uint32_t index = first; index < end; index++)
                hashes[0] = hash_add(hashes[0], hash_value(axis, rows, row, index));
        }
        if (i + 1 == cells->coarse_count)
            hashes[1] = hashes[0];
    }
    return cells->coarse_count > 0 ? 2 : 1;
}

/* With no row, it is the worst there is. */
static double judge(const struct aim *aim, const struct frame *frame)
{
    const struct path *path = &aim->path;
    const struct rows *rows = &frame->channels[path->channel->index];
    struct row_span range = rows_of(path, rows);
    double best = -INFINITY;
    for (uint32_t row = range.first; row < range.end; row++) {
        double number = number_at(path, rows, row, path->index == NO_INDEX ? 0 : path->index);
        if (aim->kind != AIM_HIGH)
            number = aim->kind == AIM_LOW ? -number : -fabs(number - aim->target);
        best = aim->is_sum && row > range.first ? best + number : fmax(best, number);
    }
    return isnan(best) ? -INFINITY : best;
}

struct score cells_score(const struct cells *cells, const struct frame *frame)
{
    struct score score = {0};
    for (size_t i = 0; i < cells->aim_count; i++)
        score.values[i] = judge(&cells->aims[i], frame);
    return score;
}

void axis_print(struct buffer *out, const struct axis *axis)
{
    const struct path *path = &axis->path;
    buffer_add_text(out, path->channel->name);
    for (uint32_t i = 0; path->has_key && i < channel_key_parts(path->channel); i++)
        buffer_print(out, "%s%lld", i ? "," : "[", (long long)path->key.parts[i]);
    buffer_print(out, "%s.%s", path->has_key ? "]" : "", path->field->name);
    if (path->index != NO_INDEX)
        buffer_print(out, "[%u]", path->index);
    if (axis->size > 0)
        buffer_print(out, "=%s", float_text(axis->size, false).text);
}
