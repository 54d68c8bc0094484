/* Which members each of a program's messages may have. Once a message has passed, its members can
 * be read without further checks. In any of them, nil counts as not given. */
#ifndef BRIDGE_SHAPES_H
#define BRIDGE_SHAPES_H

#include <msgpack.h>

#include "core/error.h"

struct shape;

extern const struct shape hello_shape;
extern const struct shape created_shape;
extern const struct shape frame_shape; /* the answer to step and to pilot */
extern const struct shape saved_shape;
extern const struct shape loaded_shape;
extern const struct shape destroyed_shape;

bool shape_check(const struct shape *shape, const msgpack_object *message, struct error *error);

#endif
