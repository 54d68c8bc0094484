#include "reading.h"

#include <string.h>

static const char *describe(json_type type)
{
    switch (type) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_STRING:
        return "a string";
    case JSON_INTEGER:
    case JSON_REAL:
        return "a number";
    case JSON_TRUE:
    case JSON_FALSE:
        return "true or false";
    case JSON_NULL:
        break;
    }
    return "null";
}

bool expect_type(struct reading *reading, const json_t *value, json_type type)
{
    const char *expected = describe(type);
    const char *found = describe(json_typeof(value));
    return strcmp(expected, found) == 0 ||
           rtk_linker_refuse(&reading->at, "must be %s, not %s", expected, found);
}

bool read_text(struct reading *reading, json_t *value, void *result)
{
    if (!expect_type(reading, value, JSON_STRING))
        return false;
    *(const char **)result = pool_adopt(reading->pool, copy_text(json_string_value(value)));
    return true;
}

bool read_number(struct reading *reading, json_t *value, void *result)
{
    if (!expect_type(reading, value, JSON_REAL))
        return false;

    double number = json_number_value(value);
    if (fabs(number) > RTK_LARGEST_NUMBER)
        return rtk_linker_refuse(&reading->at, "%g is beyond the limit of %.7g", number,
                                 RTK_LARGEST_NUMBER);
    *(float *)result = (float)number;
    return true;
}

bool read_truth(struct reading *reading, json_t *value, void *result)
{
    *(bool *)result = json_is_true(value);
    return expect_type(reading, value, JSON_TRUE);
}

static char *make_items(struct reading *reading, const struct member *member, size_t count)
{
    char *items = pool_take(reading->pool, count, member->item_size);
    memcpy(member->result, &items, sizeof items);
    *member->count = (uint32_t)count;
    return items;
}

static bool read_list(struct reading *reading, json_t *array, const struct member *member)
{
    char *items = make_items(reading, member, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        size_t mark = rtk_linker_enter_item(&reading->at, "", i);
        if (!member->read(reading, json_array_get(array, i), items + i * member->item_size))
            return false;
        rtk_linker_leave(&reading->at, mark);
    }
    return true;
}

static bool read_table(struct reading *reading, json_t *object, const struct member *member)
{
    char *item = make_items(reading, member, json_object_size(object));
    for (void *entry = json_object_iter(object); entry;
         entry = json_object_iter_next(object, entry)) {
        const char *name = pool_adopt(reading->pool, copy_text(json_object_iter_key(entry)));
        memcpy(item, &name, sizeof name);

        size_t mark = rtk_linker_enter(&reading->at, name);
        if (!member->read(reading, json_object_iter_value(entry), item))
            return false;
        rtk_linker_leave(&reading->at, mark);
        item += member->item_size;
    }
    return true;
}

bool read_value(struct reading *reading, json_t *value, const struct member *member)
{
    if (member->shape == LIST)
        return expect_type(reading, value, JSON_ARRAY) && read_list(reading, value, member);
    if (member->shape == TABLE)
        return expect_type(reading, value, JSON_OBJECT) && read_table(reading, value, member);
    return member->read(reading, value, member->result);
}

static bool has_only(struct reading *reading, json_t *object, rtk_names keys)
{
    for (void *entry = json_object_iter(object); entry;
         entry = json_object_iter_next(object, entry)) {
        const char *key = json_object_iter_key(entry);
        uint32_t index;
        size_t mark = rtk_linker_enter(&reading->at, key);
        if (!rtk_linker_find(&reading->at, keys, "member", key, &index))
            return false;
        rtk_linker_leave(&reading->at, mark);
    }
    return true;
}

bool read_object(struct reading *reading, json_t *object, const struct member *members,
                 size_t count)
{
    if (!expect_type(reading, object, JSON_OBJECT) ||
        !has_only(reading, object, RTK_NAMES(members, (uint32_t)count)))
        return false;

    for (const struct member *member = members; member < members + count; member++) {
        json_t *value = json_object_get(object, member->key);
        if (!value && member->required)
            return rtk_linker_refuse(&reading->at, "\"%s\" is missing", member->key);

        size_t mark = rtk_linker_enter(&reading->at, member->key);
        if (value && !read_value(reading, value, member))
            return false;
        rtk_linker_leave(&reading->at, mark);
    }
    return true;
}
