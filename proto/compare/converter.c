#include "converter.h"

#include "core/key.h"

static bool labels_agree(const struct field *a, const struct field *b)
{
    for (size_t i = 0; i < a->labels.count && i < b->labels.count; i++) {
        if (strcmp(a->labels.items[i], b->labels.items[i]) != 0)
            return false;
    }
    return true;
}

static bool is_read_alike(const struct field *source, const struct field *field)
{
    bool rescaled =
        source && source->scale != 0 && field->scale != 0 && source->scale != field->scale;
    return source && !rescaled && source->type == field->type && source->width == field->width &&
           source->count == field->count && labels_agree(source, field);
}

void converter_init(struct converter *converter, const struct channel *from,
                    const struct channel *to)
{
    *converter = (struct converter){
        .from = from,
        .to = to,
        .identical = from->field_count == to->field_count && from->held == to->held &&
                     from->key_count == to->key_count &&
                     memcmp(from->keys, to->keys, sizeof to->keys) == 0,
        .fields = allocate(to->field_count, sizeof *converter->fields),
    };

    for (uint32_t i = 0, place = 0; i < to->field_count; i++) {
        const struct field *source = channel_next_field(from, to->fields[i].name, &place);
        converter->fields[i].source = source;
        converter->fields[i].verbatim = is_read_alike(source, &to->fields[i]);
        converter->identical &= converter->fields[i].verbatim && source == from->fields + i;
    }
}

void converter_free(struct converter *converter)
{
    free(converter->fields);
    table_free(&converter->unsorted);
    table_free(&converter->sorted);
    buffer_free(&converter->order);
}

bool converter_keeps_keys(const struct converter *converter)
{
    const struct channel *from = converter->from, *to = converter->to;
    if (!channel_is_sorted(from) || !channel_is_sorted(to))
        return channel_is_sorted(from) == channel_is_sorted(to);

    bool same = from->key_count == to->key_count;
    for (uint32_t i = 0; same && i < to->key_count; i++) {
        const struct converted_field *key = &converter->fields[to->keys[i]];
        same = key->verbatim && key->source == &from->fields[from->keys[i]];
    }
    return same;
}

bool converter_restores_order(const struct converter *converter)
{
    if (!channel_is_sorted(converter->to))
        return !channel_is_sorted(converter->from);

    for (uint32_t i = 0; i < converter->to->key_count; i++) {
        if (!converter->fields[converter->to->keys[i]].source)
            return false;
    }
    return true;
}

static bool has_label(const struct field *field, const char *label)
{
    return label && labels_find(&field->labels, label, strlen(label)) >= 0;
}

bool values_agree(const struct field *field, const struct value *value,
                  const struct field *other_field, const struct value *other)
{
    bool relabeled = (!value->label && has_label(field, other->label)) ||
                     (!other->label && has_label(other_field, value->label));
    return !relabeled && value_equal(value, other);
}

/* False if the field does not then hold the same value. */
static bool convert_value(struct converter *converter, const struct field *source,
                          struct value value, const struct field *field, uint32_t index)
{
    struct table *table = &converter->unsorted;
    uint32_t row = table->count - 1;
    uint8_t *target = table->data.data + (size_t)row * converter->to->row_size;
    if (!value_put(table, target, field, index, value))
        return false;
    if (field->labels.count == 0)
        return true;

    struct rows rows = table_rows(table);
    struct value kept = value_get(converter->to, &rows, row, field, index);
    return values_agree(field, &kept, source, &value);
}

static void convert_row(struct converter *converter, const struct rows *rows, uint32_t row)
{
    uint8_t *target = table_add_zeroed(&converter->unsorted, converter->to);
    for (uint32_t i = 0; i < converter->to->field_count; i++) {
        const struct field *field = &converter->to->fields[i];
        struct converted_field *converted = &converter->fields[i];
        const struct field *source = converted->source;
        if (converted->verbatim && field->type != RTK_BYTES) {
            memcpy(target + field->offset, rows_at(converter->from, rows, row) + source->offset,
                   field_size(field));
            continue;
        }

        for (uint32_t index = 0; source && index < field->count && index < source->count; index++) {
            struct value value = value_get(converter->from, rows, row, source, index);
            converted->lossy |= !convert_value(converter, source, value, field, index);
        }
    }
}

struct rows converter_run(struct converter *converter, const struct rows *rows)
{
    struct rows result = *rows;
    converter->order.size = 0;
    if (!converter->identical) {
        table_clear(&converter->unsorted);
        for (uint32_t row = 0; row < rows->count; row++)
            convert_row(converter, rows, row);

        result = table_rows(&converter->unsorted);
        if (channel_is_sorted(converter->to) && !rows_are_ascending(converter->to, &result)) {
            rows_sort(converter->to, &result, &converter->sorted, &converter->order);
            result = table_rows(&converter->sorted);
        }
    }
    result.fresh = true;
    return result;
}

uint32_t converter_origin(const struct converter *converter, uint32_t row)
{
    return converter->order.size ? ((const uint32_t *)converter->order.data)[row] : row;
}
