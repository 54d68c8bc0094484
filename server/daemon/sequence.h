/* The inputs of a step, or of one rollout: a map for the first frame, or a list with a map or nil
 * for each frame. */
#ifndef DAEMON_SEQUENCE_H
#define DAEMON_SEQUENCE_H

#include <msgpack.h>

#include "inputs/inputs.h"

/* It borrows the object. */
struct sequence {
    const msgpack_object *maps;
    uint64_t length; /* of those */
    uint64_t frames; /* to make; without a list it may be 0 */
    bool is_list;
};

/* `inputs` may be NULL. `frames` and `until` are taken from the request's params. */
bool sequence_read(struct sequence *sequence, const msgpack_object *inputs,
                   const msgpack_object *params, struct error *error);

/* Makes the edits for the frame at that place, counted from 0, if there are any. On failure some of
 * them may have been made. */
bool sequence_apply(const struct sequence *sequence, uint64_t place, struct inputs *inputs,
                    const struct schema *schema, struct error *error);

#endif
