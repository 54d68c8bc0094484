/* Reads the `inputs` of a step: a map from paths to values, and from channels to lists of rows. */
#ifndef DAEMON_EDITS_H
#define DAEMON_EDITS_H

#include <msgpack.h>

#include "inputs/inputs.h"

/* On failure some of them may have been made, so give it a copy. */
bool edits_apply(struct inputs *inputs, const struct schema *schema, const msgpack_object *map,
                 struct error *error);

#endif
