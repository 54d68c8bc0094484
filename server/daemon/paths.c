#include "paths.h"

#include "rpc/message.h"

#define MOST_PATHS 1024

static bool add_path(struct paths *paths, const struct schema *schema, const msgpack_object *text,
                     struct error *error)
{
    if (text->via.str.size > MAX_PATH_LENGTH)
        return fail(error, "a field path may have at most %d bytes", MAX_PATH_LENGTH);

    /* Each is a key of the result, which must not have one twice. */
    for (size_t i = 0; i < paths->count; i++) {
        if (object_is_text(text, paths->items[i].name))
            return true;
    }

    struct named_path *item = APPEND(paths->items, paths->count);
    item->name = object_text(text);
    return path_resolve(&item->path, schema, item->name, error);
}

static bool are_the_same(const struct paths *paths, const msgpack_object *texts, size_t count)
{
    bool same = paths->count == count;
    for (size_t i = 0; same && i < count; i++)
        same = object_is_text(&texts[i], paths->items[i].name);
    return same;
}

bool paths_read(struct paths *paths, const struct schema *schema, const msgpack_object *object,
                struct error *error)
{
    bool is_list = object && object->type == MSGPACK_OBJECT_ARRAY;
    const msgpack_object *texts = is_list ? object->via.array.ptr : object;
    size_t count = is_list ? object->via.array.size : object != NULL;
    if (are_the_same(paths, texts, count))
        return true;

    paths_free(paths);
    bool good = count <= MOST_PATHS ||
                fail(error, "a request may have %d paths; ask for whole channels", MOST_PATHS);
    for (size_t i = 0; good && i < count; i++)
        good = add_path(paths, schema, &texts[i], error);
    if (!good)
        paths_free(paths);
    return good;
}

void paths_of_all_channels(struct paths *paths, const struct schema *schema)
{
    paths_free(paths);
    for (uint32_t i = 0; i < schema->count; i++) {
        const struct channel *channel = &schema->channels[i];
        if (channel->kind != CHANNEL_OVERRIDE)
            *APPEND(paths->items, paths->count) = (struct named_path){
                copy_text(channel->name), {.channel = channel, .index = NO_INDEX}};
    }
}

size_t paths_weigh(const struct paths *paths, const struct frame *frame)
{
    size_t bytes = 0;
    for (size_t i = 0; i < paths->count; i++) {
        const struct path *path = &paths->items[i].path;
        const struct rows *rows = &frame->channels[path->channel->index];
        bytes += path->has_key ? path->channel->row_size : rows_size(path->channel, rows);
        bytes += rows->blob_size;
    }
    return bytes;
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
