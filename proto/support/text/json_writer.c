#include "json_writer.h"

#include <math.h>

#include "core/types.h"
#include "escape.h"

/* Beyond this, readers that keep numbers in doubles would round. */
#define LARGEST_EXACT (INT64_C(1) << 53)

static void begin_item(struct json_writer *json, const char *key)
{
    if (json->after_item)
        buffer_add_char(json->out, ',');
    if (key) {
        escape_json(json->out, key, strlen(key));
        buffer_add_char(json->out, ':');
    }
    json->after_item = true;
}

static void begin_container(struct json_writer *json, const char *key, bool array)
{
    begin_item(json, key);
    buffer_add_char(json->out, array ? '[' : '{');
    json->in_array = json->in_array << 1 | array;
    json->after_item = false;
}

void write_object(struct json_writer *json, const char *key)
{
    begin_container(json, key, false);
}

void write_array(struct json_writer *json, const char *key)
{
    begin_container(json, key, true);
}

void write_end(struct json_writer *json)
{
    buffer_add_char(json->out, json->in_array & 1 ? ']' : '}');
    json->in_array >>= 1;
    json->after_item = true;
}

static bool needs_quotes(const struct value *value)
{
    switch (value->kind) {
    case VALUE_SIGNED:
        return value->integer > LARGEST_EXACT || value->integer < -LARGEST_EXACT;
    case VALUE_UNSIGNED:
        return value->natural > LARGEST_EXACT;
    case VALUE_F32:
    case VALUE_F64:
        return !isfinite(value->real);
    default:
        return value->kind == VALUE_BYTES;
    }
}

static bool is_negative_zero(const struct value *value)
{
    bool is_float = value->kind == VALUE_F32 || value->kind == VALUE_F64;
    return is_float && value->real == 0 && signbit(value->real);
}

void write_value(struct json_writer *json, const char *key, const struct value *value)
{
    begin_item(json, key);
    if (value->label) {
        escape_json(json->out, value->label, strlen(value->label));
    } else if (value->kind == VALUE_TEXT) {
        escape_json(json->out, value->data, value->size);
    } else if (value->kind == VALUE_NONE) {
        buffer_add_text(json->out, "null");
    } else if (is_negative_zero(value)) {
        /* Many readers take -0 for the integer 0. */
        buffer_add_text(json->out, "-0.0");
    } else if (needs_quotes(value)) {
        buffer_add_char(json->out, '"');
        value_print(json->out, value);
        buffer_add_char(json->out, '"');
    } else {
        value_print(json->out, value);
    }
}

void write_text(struct json_writer *json, const char *key, const char *text)
{
    struct value value = text ? value_of_text(text) : (struct value){0};
    write_value(json, key, &value);
}

void write_texts(struct json_writer *json, const char *key, const struct texts *texts)
{
    write_array(json, key);
    for (size_t i = 0; i < texts->count; i++)
        write_text(json, NULL, texts->items[i]);
    write_end(json);
}

void write_bool(struct json_writer *json, const char *key, bool truth)
{
    write_value(json, key, &(struct value){.kind = VALUE_BOOL, .natural = truth});
}

void write_natural(struct json_writer *json, const char *key, uint64_t number)
{
    write_value(json, key, &(struct value){.kind = VALUE_UNSIGNED, .natural = number});
}

void write_integer(struct json_writer *json, const char *key, int64_t number)
{
    write_value(json, key, &(struct value){.kind = VALUE_SIGNED, .integer = number});
}

void write_float(struct json_writer *json, const char *key, float number)
{
    write_value(json, key, &(struct value){.kind = VALUE_F32, .real = number});
}

void write_double(struct json_writer *json, const char *key, double number)
{
    write_value(json, key, &(struct value){.kind = VALUE_F64, .real = number});
}

void write_field(struct json_writer *json, const struct channel *channel, const struct rows *rows,
                 uint32_t row, const struct field *field)
{
    bool array = field->count > 1;
    if (array)
        write_array(json, field->name);
    for (uint32_t index = 0; index < field->count; index++) {
        struct value value = value_get(channel, rows, row, field, index);
        write_value(json, array ? NULL : field->name, &value);
    }
    if (array)
        write_end(json);
}

void write_fields(struct json_writer *json, const struct channel *channel, const struct rows *rows,
                  uint32_t row)
{
    for (uint32_t i = 0; i < channel->field_count; i++)
        write_field(json, channel, rows, row, &channel->fields[i]);
}
