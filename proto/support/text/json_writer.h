/* Writes JSON by retick's rules, which Jansson's writer cannot keep: floats in their shortest form,
 * "nan" and "inf" as strings, integers beyond 2^53 as strings, and any bytes as valid text.
 *
 *     struct json_writer json = {.out = &buffer};
 *     write_object(&json, NULL);
 *     write_text(&json, "game", name);
 *     write_end(&json);
 *
 * The key is NULL for an item of an array, and at the top. */
#ifndef TEXT_JSON_WRITER_H
#define TEXT_JSON_WRITER_H

#include "core/value.h"

struct json_writer {
    struct buffer *out;
    uint64_t in_array; /* a bit for each open container, the innermost lowest */
    bool after_item;
};

void write_object(struct json_writer *json, const char *key);
void write_array(struct json_writer *json, const char *key);
void write_end(struct json_writer *json);

void write_text(struct json_writer *json, const char *key, const char *text); /* NULL is null */
void write_texts(struct json_writer *json, const char *key, const struct texts *texts);
void write_bool(struct json_writer *json, const char *key, bool truth);
void write_natural(struct json_writer *json, const char *key, uint64_t number);
void write_integer(struct json_writer *json, const char *key, int64_t number);
void write_float(struct json_writer *json, const char *key, float number);
void write_double(struct json_writer *json, const char *key, double number);
void write_value(struct json_writer *json, const char *key, const struct value *value);

/* Every field of a row, as members of the open object. */
void write_fields(struct json_writer *json, const struct channel *channel, const struct rows *rows,
                  uint32_t row);

/* One of them: a value, or an array of values. */
void write_field(struct json_writer *json, const struct channel *channel, const struct rows *rows,
                 uint32_t row, const struct field *field);

#endif
