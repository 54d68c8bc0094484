/* The field paths that a request or a subscription asks for. */
#ifndef DAEMON_PATHS_H
#define DAEMON_PATHS_H

#include "rpc/values.h"

/* It borrows from the schema. Zeroed is empty. */
struct paths {
    struct named_path {
        char *name; /* as the client wrote it */
        struct path path;
    } * items;
    size_t count;
};

/* Replaces them, at no cost if they are the same again. The object is a param of kind PARAM_PATHS,
 * or NULL. On failure they are left empty. */
bool paths_read(struct paths *paths, const struct schema *schema, const msgpack_object *object,
                struct error *error);

void paths_of_all_channels(struct paths *paths, const struct schema *schema);

/* The bytes of the rows that they ask for, counted once for each path. */
size_t paths_weigh(const struct paths *paths, const struct frame *frame);

/* Adds the member "values". It stops early once the buffer is past the limit for a result. */
void paths_pack(struct map map, const struct paths *paths, const struct frame *frame);

void paths_free(struct paths *paths);

#endif
