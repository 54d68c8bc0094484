#include "json.h"

#include <jansson.h>

#include "pack/unpack.h"
#include "values.h"

static void pack_json(struct buffer *out, json_t *json);

static void pack_members(struct buffer *out, json_t *object)
{
    msgpack_packer packer = packer_into(out);
    msgpack_pack_map(&packer, json_object_size(object));
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        pack_text(out, json_object_iter_key(at));
        pack_json(out, json_object_iter_value(at));
    }
}

static void pack_items(struct buffer *out, json_t *array)
{
    msgpack_packer packer = packer_into(out);
    msgpack_pack_array(&packer, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++)
        pack_json(out, json_array_get(array, i));
}

static struct value json_value(const json_t *json)
{
    if (json_is_boolean(json))
        return (struct value){.kind = VALUE_BOOL, .natural = json_is_true(json)};
    if (json_is_integer(json))
        return (struct value){.kind = VALUE_SIGNED, .integer = json_integer_value(json)};
    if (json_is_real(json))
        return (struct value){.kind = VALUE_F64, .real = json_real_value(json)};
    return json_is_string(json) ? value_of_text(json_string_value(json)) : (struct value){0};
}

static void pack_json(struct buffer *out, json_t *json)
{
    if (json_is_object(json)) {
        pack_members(out, json);
    } else if (json_is_array(json)) {
        pack_items(out, json);
    } else {
        struct value value = json_value(json);
        pack_value(out, &value);
    }
}

bool pack_json_object(struct buffer *out, const char *text, struct error *error)
{
    json_error_t problem;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (!json)
        return fail(error, "the params are not JSON: line %d, column %d: %s", problem.line,
                    problem.column, problem.text);

    bool is_object = json_is_object(json);
    if (is_object)
        pack_json(out, json);
    json_decref(json);
    return is_object || fail(error, "the params must be a JSON object, as in '{\"session\": 1}'");
}

static void write_members(struct json_writer *json, const msgpack_object_map *map)
{
    for (uint32_t i = 0; i < map->size; i++) {
        char *key = object_text(&map->ptr[i].key);
        write_unpacked(json, key ? key : "", &map->ptr[i].val);
        free(key);
    }
}

void write_unpacked(struct json_writer *json, const char *key, const msgpack_object *object)
{
    if (object->type == MSGPACK_OBJECT_MAP) {
        write_object(json, key);
        write_members(json, &object->via.map);
        write_end(json);
    } else if (object->type == MSGPACK_OBJECT_ARRAY) {
        write_array(json, key);
        for (uint32_t i = 0; i < object->via.array.size; i++)
            write_unpacked(json, NULL, &object->via.array.ptr[i]);
        write_end(json);
    } else {
        struct value value = {0};
        object_value(object, &value);
        write_value(json, key, &value);
    }
}
