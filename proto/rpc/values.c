#include "values.h"

#define ARRAY_32 0xdd

struct list list_begin(struct buffer *out)
{
    struct list list = {out, out->size, 0};
    buffer_add(out, (uint8_t[]){ARRAY_32, 0, 0, 0, 0}, 1 + sizeof list.count);
    return list;
}

void list_end(const struct list *list)
{
    uint32_t big_endian = __builtin_bswap32(list->count);
    memcpy(list->out->data + list->start + 1, &big_endian, sizeof big_endian);
}

void pack_value(struct buffer *out, const struct value *value)
{
    msgpack_packer packer = packer_into(out);
    if (value->label) {
        pack_text(out, value->label);
        return;
    }

    switch (value->kind) {
    case VALUE_NONE:
        msgpack_pack_nil(&packer);
        break;
    case VALUE_BOOL:
        (value->natural ? msgpack_pack_true : msgpack_pack_false)(&packer);
        break;
    case VALUE_SIGNED:
        msgpack_pack_int64(&packer, value->integer);
        break;
    case VALUE_UNSIGNED:
        msgpack_pack_uint64(&packer, value->natural);
        break;
    case VALUE_F32:
        msgpack_pack_float(&packer, (float)value->real);
        break;
    case VALUE_F64:
        msgpack_pack_double(&packer, value->real);
        break;
    case VALUE_TEXT:
        pack_span(out, value->data, value->size);
        break;
    case VALUE_BYTES:
        msgpack_pack_bin_with_body(&packer, value->data, value->size);
        break;
    }
}

struct row {
    const struct channel *channel;
    const struct rows *rows;
    uint32_t place;
};

static void pack_field(struct buffer *out, struct row row, const struct field *field,
                       uint32_t index)
{
    bool whole = index == NO_INDEX;
    uint32_t first = whole ? 0 : index;
    uint32_t count = whole ? field->count : 1;
    msgpack_packer packer = packer_into(out);
    if (count > 1)
        msgpack_pack_array(&packer, count);

    for (uint32_t i = first; i < first + count; i++) {
        struct value value = value_get(row.channel, row.rows, row.place, field, i);
        pack_value(out, &value);
    }
}

static void add_field(struct map map, struct row row, const struct field *field, uint32_t index)
{
    map_key(map, field->name);
    pack_field(map.out, row, field, index);
}

static void add_fields(struct map map, struct row row)
{
    for (uint32_t i = 0; i < row.channel->field_count; i++)
        add_field(map, row, &row.channel->fields[i], NO_INDEX);
}

static void pack_row(struct buffer *out, const struct path *path, struct row row)
{
    if (path->field)
        pack_field(out, row, path->field, path->index);
    else
        add_fields(map_begin(out), row);
}

void pack_path(struct buffer *out, const struct path *path, const struct rows *rows)
{
    msgpack_packer packer = packer_into(out);
    bool whole_channel = !path->has_key && !path->field;
    if (whole_channel || !path_is_one_row(path)) {
        msgpack_pack_array(&packer, rows->count);
        for (uint32_t place = 0; place < rows->count; place++)
            pack_row(out, path, (struct row){path->channel, rows, place});
        return;
    }

    int64_t place = path_find_row(path, rows);
    if (place < 0)
        msgpack_pack_nil(&packer);
    else
        pack_row(out, path, (struct row){path->channel, rows, (uint32_t)place});
}

static void add_dated_row(struct list *list, const struct path *path, struct row row,
                          uint64_t frame)
{
    struct map map = map_begin(list->out);
    map_natural(map, "frame", frame);
    list->count++;
    if (!path->field) {
        add_fields(map, row);
        return;
    }

    for (uint32_t i = 0; i < row.channel->key_count; i++) {
        const struct field *key = &row.channel->fields[row.channel->keys[i]];
        if (key != path->field)
            add_field(map, row, key, NO_INDEX);
    }
    add_field(map, row, path->field, path->index);
}

void pack_path_history(struct list *list, const struct path *path, const struct rows *rows,
                       uint64_t frame)
{
    int64_t found = path->has_key ? path_find_row(path, rows) : -1;
    if (found >= 0)
        add_dated_row(list, path, (struct row){path->channel, rows, (uint32_t)found}, frame);
    for (uint32_t place = 0; !path->has_key && place < rows->count; place++)
        add_dated_row(list, path, (struct row){path->channel, rows, place}, frame);
}

static struct value span_value(enum value_kind kind, const char *data, size_t size)
{
    return (struct value){.kind = kind, .data = size ? data : "", .size = size};
}

bool object_value(const msgpack_object *object, struct value *value)
{
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        *value = (struct value){.kind = VALUE_NONE};
        return true;
    case MSGPACK_OBJECT_BOOLEAN:
        *value = (struct value){.kind = VALUE_BOOL, .natural = object->via.boolean};
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *value = (struct value){.kind = VALUE_UNSIGNED, .natural = object->via.u64};
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *value = (struct value){.kind = VALUE_SIGNED, .integer = object->via.i64};
        return true;
    case MSGPACK_OBJECT_FLOAT32:
        *value = (struct value){.kind = VALUE_F32, .real = object->via.f64};
        return true;
    case MSGPACK_OBJECT_FLOAT64:
        *value = (struct value){.kind = VALUE_F64, .real = object->via.f64};
        return true;
    case MSGPACK_OBJECT_STR:
        *value = span_value(VALUE_TEXT, object->via.str.ptr, object->via.str.size);
        return true;
    case MSGPACK_OBJECT_BIN:
        *value = span_value(VALUE_BYTES, object->via.bin.ptr, object->via.bin.size);
        return true;
    default:
        return false;
    }
}
