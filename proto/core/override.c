#include "override.h"

enum {
    PLACE_FROM_END = 5,
    KIND_FROM_END = 1,
    TRAILING_FIELDS = 2,
};

uint32_t override_flags_offset(const struct channel *override, uint32_t field)
{
    uint32_t input_fields = (override->field_count - TRAILING_FIELDS) / 2;
    return override->fields[input_fields + field].offset;
}

enum override_kind override_row_kind(const struct channel *override, const uint8_t *row)
{
    return (enum override_kind)row[override->row_size - KIND_FROM_END];
}

struct key override_row_key(const struct channel *override, const struct rows *rows, uint32_t row)
{
    if (override->key_count > 0)
        return row_key(override, rows, row);

    const uint8_t *place = rows_at(override, rows, row) + override->row_size - PLACE_FROM_END;
    return (struct key){{load_integer(RTK_U32, place)}};
}

uint8_t *override_add_row(struct table *table, const struct channel *override,
                          enum override_kind kind, const struct key *key)
{
    uint8_t *row = table_add_zeroed(table, override);
    row[override->row_size - KIND_FROM_END] = (uint8_t)kind;
    if (!key)
        return row;

    if (override->key_count == 0)
        memcpy(row + override->row_size - PLACE_FROM_END, key->parts, sizeof(uint32_t));
    row_set_key(override, row, key);
    return row;
}

struct merge {
    const struct channel *input;
    const struct channel *override;
    const struct rows *overrides;
    struct table *result;
};

static void copy_set_values(const struct merge *merge, uint32_t row, uint8_t *target)
{
    const uint8_t *source = rows_at(merge->override, merge->overrides, row);
    for (uint32_t i = 0; i < merge->input->field_count; i++) {
        const struct field *field = &merge->input->fields[i];
        const uint8_t *set = source + override_flags_offset(merge->override, i);
        for (uint32_t index = 0; index < field->count; index++) {
            size_t at = field->offset + (size_t)index * field->width;
            if (set[index])
                memcpy(target + at, source + at, field->width);
        }

        struct blob_slot slot = {0};
        if (field->type == RTK_BYTES && set[0])
            slot = row_slot(field, source);
        if (slot.size)
            table_put_bytes(merge->result, field, target, merge->overrides->blob + slot.offset,
                            slot.size);
    }
}

static void add_row(const struct merge *merge, const struct rows *proposed, uint32_t row)
{
    if (merge->result->count == merge->input->max_rows)
        return;

    struct key key = override_row_key(merge->override, merge->overrides, row);
    int64_t base = rows_find(merge->input, proposed, &key);
    uint8_t *target = base < 0
                          ? table_add_zeroed(merge->result, merge->input)
                          : table_add_copy(merge->result, merge->input, proposed, (uint32_t)base);
    row_set_key(merge->input, target, &key);
    copy_set_values(merge, row, target);
}

/* The row that an edit is about, made if need be. NULL if the channel has no room for it. */
static uint8_t *row_to_edit(const struct merge *merge, const struct key *key)
{
    const struct channel *input = merge->input;
    struct table *result = merge->result;
    struct rows rows = table_rows(result);

    /* A channel of one row needs no key: the edit may be what sets it. */
    int64_t found = input->max_rows == 1 && rows.count ? 0 : rows_find(input, &rows, key);
    if (found >= 0)
        return result->data.data + (size_t)found * input->row_size;

    uint64_t place = input->key_count > 0 ? result->count : key->parts[0];
    if (place >= input->max_rows)
        return NULL;
    while (result->count < place)
        table_add_zeroed(result, input);

    uint8_t *row = table_add_zeroed(result, input);
    row_set_key(input, row, key);
    return row;
}

void override_apply(const struct channel *input, const struct rows *proposed,
                    const struct channel *override, const struct rows *overrides,
                    struct table *result)
{
    struct merge merge = {input, override, overrides, result};
    bool replaced = false;
    table_clear(result);

    for (uint32_t row = 0; row < overrides->count; row++) {
        enum override_kind kind = override_row_kind(override, rows_at(override, overrides, row));
        replaced |= kind != OVERRIDE_EDIT;
        if (kind == OVERRIDE_ROW)
            add_row(&merge, proposed, row);
    }
    if (!replaced)
        table_set(result, input, proposed);

    for (uint32_t row = 0; row < overrides->count; row++) {
        if (override_row_kind(override, rows_at(override, overrides, row)) != OVERRIDE_EDIT)
            continue;

        struct key key = override_row_key(override, overrides, row);
        uint8_t *target = row_to_edit(&merge, &key);
        if (target)
            copy_set_values(&merge, row, target);
    }
    table_tidy(result, input);
}
