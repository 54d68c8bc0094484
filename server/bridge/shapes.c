#include "shapes.h"

#include "core/memory.h"
#include "core/nearest.h"
#include "core/types.h"
#include "pack/unpack.h"

enum kind {
    BOOL,
    NATURAL,
    NUMBER,
    TEXT,
    TYPE,
    ROLE,
    SCALAR,
    BYTES,
    MAP,
    LIST, /* of texts, unless it has a shape */
};

struct shape_member {
    const char *key;
    enum kind kind;
    const struct shape *items;
};

struct shape {
    const char *name;
    const struct shape_member *members; /* ends with a zeroed one */
};

static const struct shape_member setting_members[] = {
    {.key = "name", .kind = TEXT},      {.key = "type", .kind = TYPE},
    {.key = "default", .kind = SCALAR}, {.key = "help", .kind = TEXT},
    {.key = "labels", .kind = TEXT},    {.key = "min", .kind = NUMBER},
    {.key = "max", .kind = NUMBER},     {.key = "local", .kind = BOOL},
    {.key = "pinned", .kind = BOOL},    {0},
};
static const struct shape setting_shape = {"a setting", setting_members};

static const struct shape_member field_members[] = {
    {.key = "name", .kind = TEXT},      {.key = "type", .kind = TYPE},
    {.key = "length", .kind = NATURAL}, {.key = "role", .kind = ROLE},
    {.key = "unit", .kind = TEXT},      {.key = "labels", .kind = TEXT},
    {.key = "min", .kind = NUMBER},     {.key = "max", .kind = NUMBER},
    {.key = "scale", .kind = NUMBER},   {.key = "keys", .kind = TEXT},
    {.key = "weights", .kind = TEXT},   {0},
};
static const struct shape field_shape = {"a field", field_members};

static const struct shape_member channel_members[] = {
    {.key = "name", .kind = TEXT},
    {.key = "input", .kind = BOOL},
    {.key = "held", .kind = BOOL},
    {.key = "max_rows", .kind = NATURAL},
    {.key = "forecasts", .kind = TEXT},
    {.key = "fields", .kind = LIST, .items = &field_shape},
    {0},
};
static const struct shape channel_shape = {"a channel", channel_members};

static const struct shape_member hello_members[] = {
    {.key = "protocol", .kind = NATURAL},
    {.key = "name", .kind = TEXT},
    {.key = "summary", .kind = TEXT},
    {.key = "settings", .kind = LIST, .items = &setting_shape},
    {.key = "snapshots", .kind = BOOL},
    {.key = "pilot", .kind = BOOL},
    {.key = "rewinds", .kind = BOOL},
    {.key = "one_session", .kind = BOOL},
    {.key = "sources", .kind = LIST},
    {0},
};
const struct shape hello_shape = {"the greeting", hello_members};

static const struct shape_member created_members[] = {
    {.key = "frames_per_second", .kind = NUMBER},
    {.key = "channels", .kind = LIST, .items = &channel_shape},
    {.key = "sources", .kind = LIST},
    {.key = "depends", .kind = LIST},
    {.key = "publish", .kind = MAP},
    {.key = "finish", .kind = BOOL},
    {.key = "fail", .kind = TEXT},
    {0},
};
const struct shape created_shape = {"the answer", created_members};

static const struct shape_member frame_members[] = {
    {.key = "publish", .kind = MAP},
    {.key = "finish", .kind = BOOL},
    {.key = "fail", .kind = TEXT},
    {0},
};
const struct shape frame_shape = {"the answer", frame_members};

static const struct shape_member saved_members[] = {
    {.key = "state", .kind = BYTES},
    {.key = "fail", .kind = TEXT},
    {0},
};
const struct shape saved_shape = {"the answer", saved_members};

static const struct shape_member loaded_members[] = {
    {.key = "loaded", .kind = BOOL},
    {.key = "fail", .kind = TEXT},
    {0},
};
const struct shape loaded_shape = {"the answer", loaded_members};

static const struct shape_member destroyed_members[] = {
    {.key = "fail", .kind = TEXT},
    {0},
};
const struct shape destroyed_shape = {"the answer", destroyed_members};

static bool is_number(const msgpack_object *value)
{
    return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ||
           value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
           value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64;
}

static bool is_name_of(const msgpack_object *value, uint32_t (*named)(const char *))
{
    char *name = object_text(value);
    bool known = name && named(name);
    free(name);
    return known;
}

/* NULL if the value is of that kind. */
static const char *kind_wanted(enum kind kind, const msgpack_object *value)
{
    bool is_bool = value->type == MSGPACK_OBJECT_BOOLEAN;
    bool is_text = value->type == MSGPACK_OBJECT_STR;
    switch (kind) {
    case BOOL:
        return is_bool ? NULL : "true or false";
    case NATURAL:
        return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? NULL : "an integer from 0";
    case NUMBER:
        return is_number(value) ? NULL : "a number";
    case TEXT:
        return is_text ? NULL : "a text";
    case TYPE:
        return is_name_of(value, type_named) ? NULL : "a type's name, such as \"f32\"";
    case ROLE:
        return is_name_of(value, role_named) ? NULL : "a role's name, such as \"key\"";
    case SCALAR:
        return is_bool || is_text || is_number(value) ? NULL : "a bool, a number or a text";
    case BYTES:
        return value->type == MSGPACK_OBJECT_BIN ? NULL : "binary";
    case MAP:
        return value->type == MSGPACK_OBJECT_MAP ? NULL : "a map";
    default:
        return value->type == MSGPACK_OBJECT_ARRAY ? NULL : "a list";
    }
}

static bool check_items(const struct shape_member *list, const msgpack_object_array *items,
                        struct error *error)
{
    for (uint32_t i = 0; i < items->size; i++) {
        if (list->items && !shape_check(list->items, &items->ptr[i], error))
            return fail_in(error, "%s[%u]", list->key, i);
        if (!list->items && kind_wanted(TEXT, &items->ptr[i]))
            return fail(error, "%s[%u] must be a text", list->key, i);
    }
    return true;
}

static bool refuse_key(const struct shape *shape, const msgpack_object *key, struct error *error)
{
    char *typed = object_text(key);
    if (!typed)
        return fail(error, "the keys of %s must be texts", shape->name);

    struct nearest nearest = {.typed = typed};
    for (const struct shape_member *known = shape->members; known->key; known++)
        nearest_offer(&nearest, known->key);
    error_set(error, VERDICT_ERROR, "%s has no member %.80s", shape->name, typed);
    nearest_append(&nearest, error);
    free(typed);
    return false;
}

bool shape_check(const struct shape *shape, const msgpack_object *message, struct error *error)
{
    if (message->type != MSGPACK_OBJECT_MAP)
        return fail(error, "%s must be a map", shape->name);

    for (uint32_t i = 0; i < message->via.map.size; i++) {
        const msgpack_object_kv *pair = &message->via.map.ptr[i];
        const struct shape_member *known = shape->members;
        while (known->key && !object_is_text(&pair->key, known->key))
            known++;

        if (!known->key)
            return refuse_key(shape, &pair->key, error);
        if (pair->val.type == MSGPACK_OBJECT_NIL)
            continue;
        if (kind_wanted(known->kind, &pair->val))
            return fail(error, "%s must be %s", known->key, kind_wanted(known->kind, &pair->val));
        if (known->kind == LIST && !check_items(known, &pair->val.via.array, error))
            return false;
    }
    return true;
}
