#include "inputs.h"

#include "core/override.h"

/* So that inputs, overrides and proposals together leave the game most of a frame's bytes. */
#define MAX_INPUT_BYTES (MAX_FRAME_BYTES / 8)

/* With or without a pilot, what is set is kept as overrides. */
struct input {
    struct table overrides;
    struct table resolved; /* without a pilot: the overrides, applied to nothing */
    bool changed;
    bool replaced; /* rows have been given for the next frame */
    bool taken;    /* and, not being held, are to be forgotten */
};

struct inputs {
    const struct schema *session_schema;
    struct schema schema; /* the same, with the pilot's channels in any case */
    struct input *channels;
    struct rows *given;
};

struct inputs *inputs_open(const struct schema *schema)
{
    struct inputs *inputs = allocate(1, sizeof *inputs);
    inputs->session_schema = schema;
    schema_copy(&inputs->schema, schema, true);
    inputs->channels = allocate(schema->declared_count, sizeof *inputs->channels);
    inputs->given = allocate(inputs->schema.count, sizeof *inputs->given);
    return inputs;
}

void inputs_close(struct inputs *inputs)
{
    if (!inputs)
        return;

    for (uint32_t i = 0; i < inputs->schema.declared_count; i++) {
        table_free(&inputs->channels[i].overrides);
        table_free(&inputs->channels[i].resolved);
    }
    free(inputs->channels);
    free(inputs->given);
    schema_free(&inputs->schema);
    free(inputs);
}

/* What the functions below work on. */
struct target {
    const struct channel *input;
    const struct channel *override;
    struct input *state;
    struct table *table;
};

static struct target target_at(const struct inputs *inputs, uint32_t index)
{
    const struct channel *input = &inputs->schema.channels[index];
    struct input *state = &inputs->channels[index];
    return (struct target){input, &inputs->schema.channels[input->override], state,
                           &state->overrides};
}

void inputs_assign(struct inputs *copy, const struct inputs *inputs)
{
    for (uint32_t i = 0; i < inputs->schema.declared_count; i++) {
        struct target from = target_at(inputs, i);
        struct rows rows = table_rows(from.table);
        copy->channels[i].changed = from.state->changed;
        copy->channels[i].replaced = from.state->replaced;
        copy->channels[i].taken = from.state->taken;
        table_set(&copy->channels[i].overrides, from.override, &rows);
    }
}

struct inputs *inputs_copy(const struct inputs *inputs)
{
    struct inputs *copy = inputs_open(inputs->session_schema);
    inputs_assign(copy, inputs);
    return copy;
}

static uint8_t *row_of(struct target target, uint32_t row)
{
    return target.table->data.data + (size_t)row * target.override->row_size;
}

static void store(struct target target, uint8_t *row, uint32_t field, uint32_t index,
                  struct value value)
{
    value_put(target.table, row, &target.override->fields[field], index, value);
    row[override_flags_offset(target.override, field) + index] = true;
}

static void inherit_rows(struct target target, const struct rows *rows)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        struct key key = row_key(target.input, rows, row);
        uint8_t *copy = override_add_row(target.table, target.override, OVERRIDE_ROW, &key);
        for (uint32_t i = 0; i < target.input->field_count; i++) {
            const struct field *field = &target.input->fields[i];
            for (uint32_t index = 0; index < field->count; index++)
                store(target, copy, i, index, value_get(target.input, rows, row, field, index));
        }
    }
}

void inputs_inherit(struct inputs *inputs, const struct frame *frame)
{
    for (uint32_t i = 0; i < inputs->schema.declared_count; i++) {
        struct target target = target_at(inputs, i);
        if (target.input->kind != CHANNEL_INPUT || !target.input->held)
            continue;

        table_clear(target.table);
        if (inputs->session_schema->pilot)
            table_set(target.table, target.override, &frame->channels[target.override->index]);
        else
            inherit_rows(target, &frame->channels[i]);
    }
}

static bool is_about(struct target target, uint32_t row, const struct path *path)
{
    if (override_row_kind(target.override, row_of(target, row)) == OVERRIDE_EMPTY)
        return false;
    if (!path->has_key)
        return true;

    struct rows rows = table_rows(target.table);
    struct key key = override_row_key(target.override, &rows, row);
    return memcmp(&key, &path->key, sizeof key) == 0;
}

static uint32_t count_rows(struct target target)
{
    bool has_marker = target.table->count > 0 &&
                      override_row_kind(target.override, row_of(target, 0)) == OVERRIDE_EMPTY;
    return target.table->count - has_marker;
}

static uint8_t *add_row(struct target target, enum override_kind kind, const struct key *key,
                        struct error *error)
{
    if (count_rows(target) >= target.input->max_rows) {
        error_set(error, VERDICT_ERROR, "%s takes at most %u row%s a frame", target.input->name,
                  target.input->max_rows, target.input->max_rows == 1 ? "" : "s");
        return NULL;
    }
    if (target.table->data.size + target.override->row_size > MAX_INPUT_BYTES) {
        error_set(error, VERDICT_ERROR, "%s is given more than %d MiB", target.input->name,
                  MAX_INPUT_BYTES >> 20);
        return NULL;
    }
    return override_add_row(target.table, target.override, kind, key);
}

static uint8_t *row_to_set(struct target target, const struct edit *edit, struct error *error)
{
    if (edit->kind == EDIT_SET_IN_ROW && target.table->count > 0)
        return row_of(target, target.table->count - 1);

    for (uint32_t row = 0; row < target.table->count; row++) {
        if (is_about(target, row, &edit->path))
            return row_of(target, row);
    }
    return add_row(target, OVERRIDE_EDIT, edit->path.has_key ? &edit->path.key : NULL, error);
}

static bool set_value(struct target target, const struct edit *edit, struct error *error)
{
    const struct path *path = &edit->path;
    struct value value = edit->value;
    if (!path_is_one_value(path))
        return fail(error, "%s needs a field%s", path->channel->name,
                    path->field ? " and an index" : "");
    if (edit->kind == EDIT_SET && !path_is_one_row(path))
        return fail(error, "%s has many rows, so say which: %s[0].%s", path->channel->name,
                    path->channel->name, path->field->name);
    if (!value_admit(path->field, &value, error))
        return false;
    if (value.kind >= VALUE_TEXT && target.table->blob.size + value.size > MAX_INPUT_BYTES)
        return fail(error, "%s is given more than %d MiB", target.input->name,
                    MAX_INPUT_BYTES >> 20);

    uint8_t *row = row_to_set(target, edit, error);
    if (row)
        store(target, row, (uint32_t)(path->field - path->channel->fields),
              path->index == NO_INDEX ? 0 : path->index, value);
    return row != NULL;
}

/* Returns whether anything in the row is still set. */
static bool release_in_row(struct target target, uint8_t *row, const struct path *path)
{
    bool any = false;
    for (uint32_t i = 0; i < target.input->field_count; i++) {
        const struct field *field = &target.input->fields[i];
        uint8_t *flags = row + override_flags_offset(target.override, i);
        bool taken = !path->field || path->field == &path->channel->fields[i];
        for (uint32_t index = 0; index < field->count; index++) {
            if (taken && (path->index == NO_INDEX || path->index == index))
                flags[index] = false;
            any |= flags[index];
        }
    }
    return any;
}

static void release(struct target target, const struct path *path)
{
    struct table kept = {0};
    struct rows rows = table_rows(target.table);
    for (uint32_t row = 0; (path->has_key || path->field) && row < rows.count; row++) {
        uint8_t *at = row_of(target, row);
        bool spent = is_about(target, row, path) && !release_in_row(target, at, path) &&
                     override_row_kind(target.override, at) == OVERRIDE_EDIT;
        if (!spent)
            table_add_copy(&kept, target.override, &rows, row);
    }
    table_swap(target.table, &kept);
    table_free(&kept);
}

static void replace_rows(struct target target)
{
    table_clear(target.table);
    override_add_row(target.table, target.override, OVERRIDE_EMPTY, NULL);
    target.state->replaced = true;
}

static bool add_given_row(struct target target, struct error *error)
{
    if (!target.state->replaced)
        replace_rows(target);

    struct key place = {{count_rows(target)}};
    return add_row(target, OVERRIDE_ROW, target.input->key_count ? NULL : &place, error) != NULL;
}

static void forget_if_spent(struct target target)
{
    if (target.state->taken && !target.input->held)
        table_clear(target.table);
    target.state->taken = false;
}

bool inputs_edit(struct inputs *inputs, const struct edit *edit, struct error *error)
{
    struct target target = target_at(inputs, edit->path.channel->index);
    forget_if_spent(target);
    target.state->changed = true;

    if (edit->kind == EDIT_SET || edit->kind == EDIT_SET_IN_ROW)
        return set_value(target, edit, error);
    if (edit->kind == EDIT_NEW_ROW)
        return add_given_row(target, error);

    if (edit->kind == EDIT_EMPTY)
        replace_rows(target);
    else
        release(target, &edit->path);
    return true;
}

static struct rows take_changes(struct target target, bool pilot)
{
    table_tidy(target.table, target.override);
    struct rows rows = table_rows(target.table);
    if (!pilot) {
        override_apply(target.input, &(struct rows){0}, target.override, &rows,
                       &target.state->resolved);
        rows = table_rows(&target.state->resolved);
    }
    rows.fresh = true;
    return rows;
}

const struct rows *inputs_take(struct inputs *inputs)
{
    bool pilot = inputs->session_schema->pilot;
    for (uint32_t i = 0; i < inputs->schema.declared_count; i++) {
        if (inputs->schema.channels[i].kind != CHANNEL_INPUT)
            continue;

        struct target target = target_at(inputs, i);
        struct rows *given = &inputs->given[pilot ? target.override->index : i];
        *given = target.state->changed ? take_changes(target, pilot) : (struct rows){0};
        target.state->changed = false;
        target.state->replaced = false;
        target.state->taken = true;
    }
    return inputs->given;
}

bool inputs_resolve(struct path *path, const struct schema *schema, const char *text,
                    struct error *error)
{
    return path_resolve(path, schema, text, error) &&
           (path->channel->kind == CHANNEL_INPUT ||
            fail(error, "%s is no input, but comes out of the game", path->channel->name));
}
