/* Values and rows as they cross the socket. */
#ifndef RPC_VALUES_H
#define RPC_VALUES_H

#include "core/path.h"
#include "core/value.h"
#include "pack/pack.h"

/* An array whose length is not known at its start. */
struct list {
    struct buffer *out;
    size_t start;
    uint32_t count; /* the caller counts what it adds */
};

struct list list_begin(struct buffer *out);
void list_end(const struct list *list);

void pack_value(struct buffer *out, const struct value *value);

/* The rows or values that a path selects from the rows of its channel. */
void pack_path(struct buffer *out, const struct path *path, const struct rows *rows);

/* Adds a map for each row that the path selects, with the frame, the key and the path's fields. */
void pack_path_history(struct list *list, const struct path *path, const struct rows *rows,
                       uint64_t frame);

/* It borrows from the object. Nil is VALUE_NONE. False for an array, a map or an extension. */
bool object_value(const msgpack_object *object, struct value *value);

#endif
