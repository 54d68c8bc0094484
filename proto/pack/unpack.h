/* Reads msgpack that cannot be trusted. msgpack-c allocates by the counts that a message claims,
 * so a message is measured first, which allocates nothing. */
#ifndef PACK_UNPACK_H
#define PACK_UNPACK_H

#include <msgpack.h>
#include <stdbool.h>

/* As deep as msgpack-c goes. */
#define UNPACK_MAX_DEPTH 32

enum measure {
    MEASURE_WHOLE,
    MEASURE_INCOMPLETE,
    MEASURE_INVALID,
    MEASURE_TOO_DEEP,
    MEASURE_TOO_LARGE, /* by what it claims, even if that has not come yet */
};

struct unpack_limits {
    size_t bytes;
    size_t items;
};

/* Finds the length of the message at the start of the data. */
enum measure unpack_measure(const void *data, size_t size, struct unpack_limits limits,
                            size_t *length);

/* For a message that measured whole. The object borrows from the data and from the zone, until that
 * is cleared. False only when memory runs out. */
bool unpack_measured(const void *data, size_t length, msgpack_zone *zone, msgpack_object *object);

bool object_is_text(const msgpack_object *object, const char *text);

/* A member of a map. These give NULL, or false, if there is no map, no such member, or one of
 * another type; the result is then left alone. */
const msgpack_object *member(const msgpack_object *map, const char *key);
const msgpack_object *member_of_type(const msgpack_object *map, const char *key,
                                     msgpack_object_type type);
bool member_natural(const msgpack_object *map, const char *key, uint64_t *number);
bool member_real(const msgpack_object *map, const char *key, double *number);
bool member_is_true(const msgpack_object *map, const char *key);

/* Copies for the caller to free. NULL for what is no text, or has a NUL in it. */
char *object_text(const msgpack_object *object);
char *member_text(const msgpack_object *map, const char *key);

#endif
