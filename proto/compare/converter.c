#include "converter.h"

#include "core/key.h"
#include "core/value.h"

static bool same_labels(const struct field *a, const struct field *b)
{
    bool same = a->labels.count == b->labels.count;
    for (size_t i = 0; same && i < a->labels.count; i++)
        same = strcmp(a->labels.items[i], b->labels.items[i]) == 0;
    return same;
}

static bool is_verbatim(const struct field *source, const struct field *field)
{
    return source && source->type == field->type && source->width == field->width &&
           source->count == field->count && same_labels(source, field);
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

    for (uint32_t i = 0; i < to->field_count; i++) {
        const struct field *source = channel_field(from, to->fields[i].name);
        converter->fields[i].source = source;
        converter->fields[i].verbatim = is_verbatim(source, &to->fields[i]);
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
            converted->lossy |= !value_put(&converter->unsorted, target, field, index, value);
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
