#include "channels.h"

#include <assert.h>

#include "core/declaration.h"
#include "core/types.h"
#include "pack/unpack.h"
#include "rpc/values.h"
#include "trace/header.h"

/* Each field follows the last. So a row without bytes is the same as a packed one. */
static void place_fields(const rtk_channel *channel)
{
    rtk_field *fields = (rtk_field *)channel->fields;
    for (uint32_t i = 1; channel->row_size <= MAX_ROW_BYTES && i < channel->field_count; i++)
        fields[i].offset = fields[i - 1].offset + fields[i - 1].size;
}

/* A program deals in the integers that are stored, as a module does, and not in their unit. */
static void forget_scales(struct channel *channel)
{
    channel_own_fields(channel);
    for (uint32_t i = 0; i < channel->field_count; i++)
        channel->fields[i].scale = 0;
}

bool channels_declare(struct channels *channels, rtk_host *host, const msgpack_object *answer,
                      struct error *error)
{
    struct declaration declaration = {0};
    double rate = 0;
    member_real(answer, "frames_per_second", &rate);
    declaration_unpack(&declaration, answer);
    for (uint32_t i = 0; i < declaration.count; i++)
        place_fields(&declaration.channels[i]);

    bool good = schema_build(&channels->schema, rate, declaration.channels, declaration.count,
                             false, error);
    if (good) {
        host->declare(host, rate, declaration.channels, declaration.count);
        channels->layouts = allocate(declaration.count, sizeof *channels->layouts);
        for (uint32_t i = 0; i < declaration.count; i++) {
            forget_scales(&channels->schema.channels[i]);
            layout_init(&channels->layouts[i], &channels->schema.channels[i],
                        &declaration.channels[i]);
        }
    }
    declaration_free(&declaration);
    return good;
}

void channels_free(struct channels *channels)
{
    for (uint32_t i = 0; i < channels->schema.count; i++)
        layout_free(&channels->layouts[i]);
    free(channels->layouts);
    schema_free(&channels->schema);
    table_free(&channels->table);
    buffer_free(&channels->native);
}

/* A program gets numbers where a user would get labels, as a module does. */
static void pack_row(struct map map, const struct channel *channel, const struct rows *rows,
                     uint32_t row)
{
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        if (field->count > 1)
            map_array(map, field->name, field->count);
        else
            map_key(map, field->name);

        for (uint32_t index = 0; index < field->count; index++) {
            struct value value = value_get(channel, rows, row, field, index);
            value.label = NULL;
            pack_value(map.out, &value);
        }
    }
}

void channels_pack_inputs(struct channels *channels, rtk_host *host, struct map inputs)
{
    for (uint32_t i = 0; i < channels->schema.count; i++) {
        const struct channel *channel = &channels->schema.channels[i];
        if (channel->kind != CHANNEL_INPUT)
            continue;

        uint32_t count;
        const void *native = host->input(host, i, &count);
        table_clear(&channels->table);
        if (count > 0)
            layout_pack(&channels->layouts[i], native, count, &channels->table, &(struct error){0});

        struct rows rows = table_rows(&channels->table);
        map_array(inputs, channel->name, rows.count);
        for (uint32_t row = 0; row < rows.count; row++)
            pack_row(map_begin(inputs.out), channel, &rows, row);
    }
}

static bool put_value(struct table *table, uint8_t *row, const struct field *field, uint32_t index,
                      const msgpack_object *object, struct error *error)
{
    struct value value;
    if (!object_value(object, &value) || value.kind == VALUE_NONE)
        return fail(error, "%s must be %s", field->name, type_name(field->type));

    /* A float is rounded to its field, and may overflow, as in any language. */
    bool is_float = type_is_float(field->type) && value_is_number(&value);
    if (!is_float && !value_fit(field, &value, error))
        return false;
    value_put(table, row, field, index, value);
    return true;
}

static bool put_field(struct table *table, uint8_t *row, const struct field *field,
                      const msgpack_object *object, struct error *error)
{
    if (!object)
        return fail(error, "%s is missing", field->name);
    if (field->count == 1 && object->type != MSGPACK_OBJECT_ARRAY)
        return put_value(table, row, field, 0, object, error);
    if (object->type != MSGPACK_OBJECT_ARRAY || object->via.array.size != field->count)
        return fail(error, "%s must have %u value%s", field->name, field->count,
                    field->count == 1 ? "" : "s");

    for (uint32_t index = 0; index < field->count; index++) {
        if (!put_value(table, row, field, index, &object->via.array.ptr[index], error))
            return false;
    }
    return true;
}

/* Members of a map that are no fields are passed over, as those of a struct are. */
static bool add_row(struct table *table, const struct channel *channel,
                    const msgpack_object *object, struct error *error)
{
    bool in_order =
        object->type == MSGPACK_OBJECT_ARRAY && object->via.array.size == channel->field_count;
    if (!in_order && object->type != MSGPACK_OBJECT_MAP)
        return fail(error, "a row must be a map, or a list of its %u fields", channel->field_count);
    if (table_size(table) + channel->row_size > MAX_FRAME_BYTES)
        return refuse_frame_size(channel, error);

    uint8_t *row = table_add_zeroed(table, channel);
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        if (!put_field(table, row, field,
                       in_order ? &object->via.array.ptr[i] : member(object, field->name), error))
            return false;
    }
    return true;
}

static bool publish_packed(rtk_host *host, const struct channel *channel,
                           const msgpack_object_bin *rows, struct error *error)
{
    assert(channel->row_size > 0);
    if (channel->has_bytes)
        return fail(error, "%s has a bytes field, so its rows cannot be packed", channel->name);
    if (rows->size % channel->row_size != 0)
        return fail(error, "%s has packed rows of %u bytes, which do not make %u", channel->name,
                    channel->row_size, rows->size);

    host->publish(host, channel->index, rows->ptr, rows->size / channel->row_size);
    return true;
}

static bool publish(struct channels *channels, rtk_host *host, const struct channel *channel,
                    const msgpack_object *given, struct error *error)
{
    if (given->type == MSGPACK_OBJECT_NIL)
        return true;
    if (given->type == MSGPACK_OBJECT_BIN)
        return publish_packed(host, channel, &given->via.bin, error);
    if (given->type != MSGPACK_OBJECT_ARRAY)
        return fail(error, "%s must be a list of rows", channel->name);

    table_clear(&channels->table);
    for (uint32_t row = 0; row < given->via.array.size; row++) {
        if (!add_row(&channels->table, channel, &given->via.array.ptr[row], error))
            return fail_in(error, "row %u of %s", row, channel->name);
    }

    struct rows rows = table_rows(&channels->table);
    layout_unpack(&channels->layouts[channel->index], &rows, &channels->native);
    host->publish(host, channel->index, channels->native.data, rows.count);
    return true;
}

bool channels_publish(struct channels *channels, rtk_host *host, const msgpack_object_map *rows,
                      struct error *error)
{
    for (uint32_t i = 0; i < rows->size; i++) {
        char *name = object_text(&rows->ptr[i].key);
        const struct channel *channel = schema_require(&channels->schema, name ? name : "", error);
        free(name);
        if (!channel || !publish(channels, host, channel, &rows->ptr[i].val, error))
            return false;
    }
    return true;
}
