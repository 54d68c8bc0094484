#include "edits.h"

#include "pack/unpack.h"
#include "rpc/values.h"
#include "session/parse_value.h"

static bool release(struct inputs *inputs, struct edit edit, struct error *error)
{
    /* In a new row, what is not set is released already. */
    if (edit.kind == EDIT_SET_IN_ROW)
        return true;

    edit.kind = EDIT_RELEASE;
    return inputs_edit(inputs, &edit, error);
}

static bool set_value(struct inputs *inputs, struct edit edit, const msgpack_object *object,
                      struct error *error)
{
    const struct field *field = edit.path.field;
    if (!object_value(object, &edit.value))
        return fail(error, "%s takes one value here", field->name);
    if (edit.value.kind == VALUE_NONE)
        return release(inputs, edit, error);
    if (edit.value.kind != VALUE_TEXT)
        return inputs_edit(inputs, &edit, error);

    /* A text is read as a script's would be: a label, hex for bytes, or "nan". */
    char *text = object_text(object);
    struct buffer bytes = {0};
    bool good = text ? parse_value(&edit.value, field, text, NULL, &bytes, error) &&
                           inputs_edit(inputs, &edit, error)
                     : fail(error, "%s is given a text with a NUL in it", field->name);
    buffer_free(&bytes);
    free(text);
    return good;
}

static bool set_field(struct inputs *inputs, struct edit edit, const msgpack_object *object,
                      struct error *error)
{
    const struct field *field = edit.path.field;
    if (object->type == MSGPACK_OBJECT_NIL || path_is_one_value(&edit.path))
        return set_value(inputs, edit, object, error);
    if (object->type != MSGPACK_OBJECT_ARRAY || object->via.array.size != field->count)
        return fail(error, "%s takes a list of %u values", field->name, field->count);

    for (edit.path.index = 0; edit.path.index < field->count; edit.path.index++) {
        if (!set_value(inputs, edit, &object->via.array.ptr[edit.path.index], error))
            return false;
    }
    return true;
}

static bool set_fields(struct inputs *inputs, struct edit edit, const msgpack_object *object,
                       struct error *error)
{
    const struct channel *channel = edit.path.channel;
    if (object->type != MSGPACK_OBJECT_MAP)
        return fail(error, "a row of %s must be a map from its fields to their values",
                    channel->name);

    for (uint32_t i = 0; i < object->via.map.size; i++) {
        char *name = object_text(&object->via.map.ptr[i].key);
        if (!name)
            return fail(error, "the fields of %s are named by texts", channel->name);

        edit.path.field = channel_require(channel, name, error);
        free(name);
        if (!edit.path.field || !set_field(inputs, edit, &object->via.map.ptr[i].val, error))
            return false;
    }
    return true;
}

static bool replace_rows(struct inputs *inputs, struct path path, const msgpack_object_array *rows,
                         struct error *error)
{
    bool good = inputs_edit(inputs, &(struct edit){.kind = EDIT_EMPTY, .path = path}, error);
    for (uint32_t i = 0; good && i < rows->size; i++)
        good = inputs_edit(inputs, &(struct edit){.kind = EDIT_NEW_ROW, .path = path}, error) &&
               set_fields(inputs, (struct edit){.kind = EDIT_SET_IN_ROW, .path = path},
                          &rows->ptr[i], error);
    return good;
}

static bool set_path(struct inputs *inputs, struct path path, const msgpack_object *object,
                     struct error *error)
{
    struct edit edit = {.kind = EDIT_SET, .path = path};
    if (object->type == MSGPACK_OBJECT_NIL)
        return release(inputs, edit, error);
    if (path.field)
        return set_field(inputs, edit, object, error);
    if (object->type == MSGPACK_OBJECT_ARRAY && !path.has_key)
        return replace_rows(inputs, path, &object->via.array, error);
    return set_fields(inputs, edit, object, error);
}

/* The one input with a field of that name, or NULL. */
static const struct channel *find_owner(const struct schema *schema, const char *field)
{
    const struct channel *owner = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < schema->declared_count; i++) {
        if (schema->channels[i].kind == CHANNEL_INPUT &&
            channel_field(&schema->channels[i], field)) {
            owner = &schema->channels[i];
            count++;
        }
    }
    return count == 1 ? owner : NULL;
}

static bool resolve(struct path *path, const struct schema *schema, const char *text,
                    struct error *error)
{
    const struct channel *owner = schema_channel(schema, text) ? NULL : find_owner(schema, text);
    if (!owner)
        return inputs_resolve(path, schema, text, error);

    *path = (struct path){.channel = owner, .field = channel_field(owner, text), .index = NO_INDEX};
    return true;
}

bool edits_apply(struct inputs *inputs, const struct schema *schema, const msgpack_object *map,
                 struct error *error)
{
    bool good = true;
    for (uint32_t i = 0; good && i < map->via.map.size; i++) {
        char *text = object_text(&map->via.map.ptr[i].key);
        struct path path;
        good = (resolve(&path, schema, text, error) &&
                set_path(inputs, path, &map->via.map.ptr[i].val, error)) ||
               fail_in(error, "%.200s", text);
        free(text);
    }
    return good;
}
