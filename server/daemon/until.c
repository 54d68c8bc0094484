#include "until.h"

#include "core/memory.h"
#include "pack/unpack.h"
#include "rpc/values.h"

static bool read_condition(struct condition *condition, const struct schema *schema,
                           const msgpack_object *triple, struct error *error)
{
    if (triple->type != MSGPACK_OBJECT_ARRAY || triple->via.array.size != 3)
        return fail(error, "it must be [path, operator, value]");

    const msgpack_object *parts = triple->via.array.ptr;
    char *path = object_text(&parts[0]);
    char *operator_text = object_text(&parts[1]);
    struct value value;
    bool good = path && operator_text && object_value(&parts[2], &value) && value.kind != VALUE_NONE
                    ? condition_init(condition, schema, path, operator_text, value, error)
                    : fail(error, "it must be [path, operator, value]");
    free(path);
    free(operator_text);
    return good;
}

bool until_read(struct until *until, const struct schema *schema, const msgpack_object *object,
                struct error *error)
{
    if (!object)
        return true;

    const msgpack_object_array *array = &object->via.array;
    until->is_list = array->size > 0 && array->ptr[0].type == MSGPACK_OBJECT_ARRAY;
    size_t count = until->is_list ? array->size : 1;
    if (count > MOST_CONDITIONS)
        return fail(error, "until may have %d conditions", MOST_CONDITIONS);

    until->items = allocate(count, sizeof *until->items);
    for (; until->count < count; until->count++) {
        const msgpack_object *triple = until->is_list ? &array->ptr[until->count] : object;
        if (!read_condition(&until->items[until->count], schema, triple, error))
            return until->is_list ? fail_in(error, "until[%zu]", until->count)
                                  : fail_in(error, "until");
    }
    return true;
}

void until_free(struct until *until)
{
    for (size_t i = 0; i < until->count; i++)
        condition_free(&until->items[i]);
    free(until->items);
    *until = (struct until){0};
}

int until_test(const struct until *until, const struct session *session)
{
    for (size_t i = 0; i < until->count && !end_is_fault(session->end); i++) {
        if (condition_holds(&until->items[i], &session->frame))
            return (int)i;
    }
    return NONE_MET;
}

void until_describe(const struct until *until, int met, struct map map)
{
    if (until->count > 0)
        map_bool(map, "met", met != NONE_MET);
    if (until->is_list && met != NONE_MET)
        map_natural(map, "which", (uint64_t)met);
}
