#include "paths.h"

#include "rpc/message.h"

enum {
    MOST_PATHS = 1024,
    LONGEST_PATH = 1024,
};

static bool add_path(struct paths *paths, const struct schema *schema, const msgpack_object *text,
                     struct error *error)
{
    if (text->via.str.size > LONGEST_PATH)
        return fail(error, "a path may have %d bytes", LONGEST_PATH);

    /* Each is a key of the result, which must not have one twice. */
    for (size_t i = 0; i < paths->count; i++) {
        if (object_is_text(text, paths->items[i].name))
            return true;
    }

    struct named_path *item = APPEND(paths->items, paths->count);
    item->name = object_text(text);
    return path_resolve(&item->path, schema, item->name, error);
}

bool paths_read(struct paths *paths, const struct schema *schema, const msgpack_object *object,
                struct error *error)
{
    if (!object)
        return true;
    if (object->type != MSGPACK_OBJECT_ARRAY)
        return add_path(paths, schema, object, error);
    if (object->via.array.size > MOST_PATHS)
        return fail(error, "a request may have %d paths; ask for whole channels", MOST_PATHS);

    for (uint32_t i = 0; i < object->via.array.size; i++) {
        if (!add_path(paths, schema, &object->via.array.ptr[i], error))
            return false;
    }
    return true;
}

void paths_add_all_channels(struct paths *paths, const struct schema *schema)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (channel->kind != CHANNEL_OVERRIDE)
            *APPEND(paths->items, paths->count) = (struct named_path){
                copy_text(channel->name), {.channel = channel, .index = NO_INDEX}};
    }
}

void paths_pack(struct map map, const struct paths *paths, const struct frame *frame)
{
    struct map values = map_map(map, "values");
    for (size_t i = 0; i < paths->count && map.out->size <= RPC_MAX_RESULT_BYTES; i++) {
        const struct path *path = &paths->items[i].path;
        map_key(values, paths->items[i].name);
        pack_path(map.out, path, &frame->channels[path->channel->index]);
    }
}

void paths_free(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i].name);
    free(paths->items);
    *paths = (struct paths){0};
}
