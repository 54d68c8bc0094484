#include "schema_writer.h"

#include <assert.h>

#include "core/field_properties.h"
#include "core/types.h"
#include "escape.h"

enum {
    DEEPEST = 6,
    COUNT_BYTES = 4,

    MSGPACK_FALSE = 0xc2,
    MSGPACK_FLOAT_64 = 0xcb,
    MSGPACK_UINT_32 = 0xce,
    MSGPACK_STR_32 = 0xdb,
    MSGPACK_ARRAY_32 = 0xdd,
    MSGPACK_MAP_32 = 0xdf,
};

/* JSON if there is a writer for it, and otherwise msgpack. A key is NULL within an array. */
struct sink {
    enum schema_form form;
    struct json_writer *json;
    struct buffer *out;
    struct {
        size_t start;
        uint32_t count;
    } open[DEEPEST];
    int depth;
};

static inline void set_big_endian(uint8_t *at, uint64_t number, size_t size)
{
#pragma GCC unroll 8
    for (; size > 0; number >>= 8)
        at[--size] = (uint8_t)number;
}

/* Returns where the number lies. */
static inline size_t add_tagged(struct buffer *out, uint8_t tag, uint64_t number, size_t size)
{
    uint8_t *at = buffer_extend(out, 1 + size);
    *at = tag;
    set_big_endian(at + 1, number, size);
    return out->size - size;
}

static void add_string(struct buffer *out, const char *text, size_t size)
{
    size_t start = add_tagged(out, MSGPACK_STR_32, 0, COUNT_BYTES);
    escape_utf8(out, text, size);
    set_big_endian(out->data + start, out->size - start - COUNT_BYTES, COUNT_BYTES);
}

static void add_key(struct sink *sink, const char *key)
{
    if (sink->depth > 0)
        sink->open[sink->depth - 1].count++;
    if (!key)
        return;

    /* Keys are our own, and so need no escaping. */
    size_t size = strlen(key);
    add_tagged(sink->out, MSGPACK_STR_32, size, COUNT_BYTES);
    buffer_add(sink->out, key, size);
}

static void begin(struct sink *sink, const char *key, uint8_t tag)
{
    if (sink->json) {
        (tag == MSGPACK_MAP_32 ? write_object : write_array)(sink->json, key);
        return;
    }
    assert(sink->depth < DEEPEST);
    add_key(sink, key);
    sink->open[sink->depth].start = add_tagged(sink->out, tag, 0, COUNT_BYTES);
    sink->open[sink->depth++].count = 0;
}

static void end(struct sink *sink)
{
    if (sink->json) {
        write_end(sink->json);
        return;
    }
    assert(sink->depth > 0);
    sink->depth--;
    set_big_endian(sink->out->data + sink->open[sink->depth].start, sink->open[sink->depth].count,
                   COUNT_BYTES);
}

static void put(struct sink *sink, const char *key, struct value value)
{
    if (sink->json) {
        write_value(sink->json, key, &value);
        return;
    }
    add_key(sink, key);
    if (value.kind == VALUE_TEXT)
        add_string(sink->out, value.data, value.size);
    else if (value.kind == VALUE_BOOL)
        add_tagged(sink->out, (uint8_t)(MSGPACK_FALSE + value.natural), 0, 0);
    else if (value.kind == VALUE_F64)
        add_tagged(sink->out, MSGPACK_FLOAT_64, value.natural, sizeof value.real);
    else
        add_tagged(sink->out, MSGPACK_UINT_32, value.natural, sizeof(uint32_t));
}

/* Nothing for NULL. */
static void put_text(struct sink *sink, const char *key, const char *text)
{
    if (text)
        put(sink, key, value_of_text(text));
}

static void put_count(struct sink *sink, const char *key, uint32_t count)
{
    put(sink, key, (struct value){.kind = VALUE_UNSIGNED, .natural = count});
}

static void put_real(struct sink *sink, const char *key, double real)
{
    put(sink, key, (struct value){.kind = VALUE_F64, .real = real});
}

static void put_bool(struct sink *sink, const char *key, bool truth)
{
    put(sink, key, (struct value){.kind = VALUE_BOOL, .natural = truth});
}

static void put_labels(struct sink *sink, const struct field *field)
{
    if (sink->form == SCHEMA_STORED) {
        char *labels = field_labels_text(field);
        put_text(sink, "labels", labels);
        free(labels);
    } else if (field->labels.count > 0) {
        begin(sink, "labels", MSGPACK_ARRAY_32);
        for (size_t i = 0; i < field->labels.count; i++)
            put_text(sink, NULL, field->labels.items[i]);
        end(sink);
    }
}

static void put_field(struct sink *sink, const struct field *field)
{
    bool stored = sink->form == SCHEMA_STORED;
    put_text(sink, "name", field->name);
    put_text(sink, "type", type_name(field->type));
    if (stored)
        put_count(sink, "length", field->type == RTK_TEXT ? field->width : field->count);
    else
        put_count(sink, "count", field->count);
    put_text(sink, "role", role_name(field->role));

    for (const struct field_property *property = field_properties; property->key; property++) {
        if (property->is_text)
            put_text(sink, property->key, PROPERTY(char *, field, property));
        else if (PROPERTY(double, field, property) != 0)
            put_real(sink, property->key, PROPERTY(double, field, property));
    }

    put_labels(sink, field);
    if (field->min != 0 || field->max != 0) {
        put_real(sink, "min", stored ? field->min : field_in_unit(field, field->min));
        put_real(sink, "max", stored ? field->max : field_in_unit(field, field->max));
    }
}

static void put_members(struct sink *sink, const struct channel *channel)
{
    if (sink->form == SCHEMA_STORED)
        put_text(sink, "name", channel->name);
    put_bool(sink, "input", channel->kind == CHANNEL_INPUT);
    put_bool(sink, "held", channel->held);
    put_count(sink, "max_rows", channel->max_rows);
    put_text(sink, "forecasts", channel->forecasts);

    begin(sink, "fields", MSGPACK_ARRAY_32);
    for (uint32_t i = 0; i < channel->field_count; i++) {
        begin(sink, NULL, MSGPACK_MAP_32);
        put_field(sink, &channel->fields[i]);
        end(sink);
    }
    end(sink);
}

static void put_channel(struct sink *sink, const struct channel *channel)
{
    begin(sink, NULL, MSGPACK_MAP_32);
    put_members(sink, channel);
    end(sink);
}

void pack_channel(struct buffer *out, const struct channel *channel, enum schema_form form)
{
    put_channel(&(struct sink){.form = form, .out = out}, channel);
}

void pack_declaration(struct buffer *out, const struct schema *schema)
{
    struct sink sink = {.form = SCHEMA_STORED, .out = out};
    begin(&sink, NULL, MSGPACK_MAP_32);
    put_real(&sink, "frames_per_second", schema->frames_per_second);
    begin(&sink, "channels", MSGPACK_ARRAY_32);
    for (uint32_t i = 0; i < schema->declared_count; i++)
        put_channel(&sink, &schema->channels[i]);
    end(&sink);
    end(&sink);
}

void write_channel(struct json_writer *json, const struct channel *channel)
{
    put_members(&(struct sink){.form = SCHEMA_SHOWN, .json = json, .out = json->out}, channel);
}
