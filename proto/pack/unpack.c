#include "unpack.h"

#include "core/memory.h"

/* What follows a tag byte. */
struct shape {
    uint8_t length_bytes; /* of a big-endian length or count */
    uint8_t fixed;        /* the length or count, where the tag itself gives it */
    uint8_t extra;        /* bytes beside those that the length counts */
    uint8_t items_each;   /* 1 in an array, 2 in a map, and 0 where the length is of bytes */
};

#define NEVER_USED 0xc1

static struct shape shape_of(uint8_t tag)
{
    static const struct shape from_c0[32] = {
        [0x04] = {1, 0, 0, 0}, [0x05] = {2, 0, 0, 0},  [0x06] = {4, 0, 0, 0}, /* bin */
        [0x07] = {1, 0, 1, 0}, [0x08] = {2, 0, 1, 0},  [0x09] = {4, 0, 1, 0}, /* ext */
        [0x0a] = {0, 4, 0, 0}, [0x0b] = {0, 8, 0, 0},                         /* float */
        [0x0c] = {0, 1, 0, 0}, [0x0d] = {0, 2, 0, 0},  [0x0e] = {0, 4, 0, 0}, /* uint */
        [0x0f] = {0, 8, 0, 0}, [0x10] = {0, 1, 0, 0},  [0x11] = {0, 2, 0, 0}, /* int */
        [0x12] = {0, 4, 0, 0}, [0x13] = {0, 8, 0, 0},                         /* int */
        [0x14] = {0, 1, 1, 0}, [0x15] = {0, 2, 1, 0},  [0x16] = {0, 4, 1, 0}, /* fixext */
        [0x17] = {0, 8, 1, 0}, [0x18] = {0, 16, 1, 0},                        /* fixext */
        [0x19] = {1, 0, 0, 0}, [0x1a] = {2, 0, 0, 0},  [0x1b] = {4, 0, 0, 0}, /* str */
        [0x1c] = {2, 0, 0, 1}, [0x1d] = {4, 0, 0, 1},                         /* array */
        [0x1e] = {2, 0, 0, 2}, [0x1f] = {4, 0, 0, 2},                         /* map */
    };
    if (tag < 0x80 || tag >= 0xe0)
        return (struct shape){0};
    if (tag < 0xa0)
        return (struct shape){.fixed = tag & 0x0f, .items_each = tag < 0x90 ? 2 : 1};
    if (tag < 0xc0)
        return (struct shape){.fixed = tag & 0x1f};
    return from_c0[tag - 0xc0];
}

enum measure unpack_measure(const void *data, size_t size, struct unpack_limits limits,
                            size_t *length)
{
    const uint8_t *bytes = data;
    uint64_t awaited[UNPACK_MAX_DEPTH + 1] = {1};
    uint64_t items = 1;
    uint64_t at = 0;

    for (int depth = 0; depth >= 0;) {
        if (at >= size)
            return MEASURE_INCOMPLETE;
        if (bytes[at] == NEVER_USED)
            return MEASURE_INVALID;

        struct shape shape = shape_of(bytes[at++]);
        if (shape.length_bytes > size - at)
            return MEASURE_INCOMPLETE;
        uint64_t count = shape.fixed;
        for (int i = 0; i < shape.length_bytes; i++)
            count = count << 8 | bytes[at++];

        awaited[depth]--;
        if (shape.items_each == 0) {
            at += count + shape.extra;
        } else if (depth == UNPACK_MAX_DEPTH) {
            return MEASURE_TOO_DEEP;
        } else {
            awaited[++depth] = count * shape.items_each;
            items += awaited[depth];
        }

        if (at > limits.bytes || items > limits.items)
            return MEASURE_TOO_LARGE;
        while (depth >= 0 && awaited[depth] == 0)
            depth--;
    }

    *length = at;
    return at <= size ? MEASURE_WHOLE : MEASURE_INCOMPLETE;
}

bool unpack_measured(const void *data, size_t length, msgpack_zone *zone, msgpack_object *object)
{
    return msgpack_unpack(data, length, NULL, zone, object) == MSGPACK_UNPACK_SUCCESS;
}

static inline bool is_span(const msgpack_object *object, const char *text, size_t length)
{
    const msgpack_object_str *own = &object->via.str;
    return object->type == MSGPACK_OBJECT_STR && own->size == length &&
           (length == 0 || (own->ptr[0] == text[0] && memcmp(own->ptr, text, length) == 0));
}

bool object_is_text(const msgpack_object *object, const char *text)
{
    return object && is_span(object, text, strlen(text));
}

const msgpack_object *member(const msgpack_object *map, const char *key)
{
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return NULL;

    size_t length = strlen(key);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        if (is_span(&map->via.map.ptr[i].key, key, length))
            return &map->via.map.ptr[i].val;
    }
    return NULL;
}

const msgpack_object *member_of_type(const msgpack_object *map, const char *key,
                                     msgpack_object_type type)
{
    const msgpack_object *found = member(map, key);
    return found && found->type == type ? found : NULL;
}

bool member_natural(const msgpack_object *map, const char *key, uint64_t *number)
{
    const msgpack_object *found = member_of_type(map, key, MSGPACK_OBJECT_POSITIVE_INTEGER);
    if (found)
        *number = found->via.u64;
    return found != NULL;
}

bool member_real(const msgpack_object *map, const char *key, double *number)
{
    const msgpack_object *found = member(map, key);
    switch (found ? found->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *number = (double)found->via.u64;
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *number = (double)found->via.i64;
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        *number = found->via.f64;
        return true;
    default:
        return false;
    }
}

bool member_is_true(const msgpack_object *map, const char *key)
{
    const msgpack_object *found = member_of_type(map, key, MSGPACK_OBJECT_BOOLEAN);
    return found && found->via.boolean;
}

char *object_text(const msgpack_object *object)
{
    if (!object || object->type != MSGPACK_OBJECT_STR)
        return NULL;

    const msgpack_object_str *text = &object->via.str;
    if (text->size && memchr(text->ptr, 0, text->size))
        return NULL;
    return copy_span(text->ptr, text->size);
}

char *member_text(const msgpack_object *map, const char *key)
{
    return object_text(member(map, key));
}
