#include "sequence.h"

#include <inttypes.h>

#include "edits.h"
#include "inputs/condition.h"
#include "methods.h"

bool sequence_read(struct sequence *sequence, const msgpack_object *inputs,
                   const msgpack_object *params, struct error *error)
{
    uint64_t usual = param(params, "until") ? DEFAULT_FRAMES_UNTIL : 1;
    *sequence = (struct sequence){.maps = inputs, .length = inputs != NULL};
    if (inputs && inputs->type == MSGPACK_OBJECT_ARRAY) {
        sequence->is_list = true;
        sequence->maps = inputs->via.array.ptr;
        sequence->length = usual = inputs->via.array.size;
    }

    sequence->frames = param_natural(params, "frames", usual);
    return !sequence->is_list || sequence->frames >= sequence->length ||
           fail(error, "there are inputs for %" PRIu64 " frames, but frames is %" PRIu64,
                sequence->length, sequence->frames);
}

bool sequence_apply(const struct sequence *sequence, uint64_t place, struct inputs *inputs,
                    const struct schema *schema, struct error *error)
{
    if (place >= sequence->length || sequence->maps[place].type == MSGPACK_OBJECT_NIL)
        return true;

    const msgpack_object *map = &sequence->maps[place];
    bool good = object_is_map_from_texts(map)
                    ? edits_apply(inputs, schema, map, error)
                    : fail(error, "a frame's inputs must be a map with texts for keys");
    return good || (sequence->is_list && fail_in(error, "item %" PRIu64, place));
}
