/* Turns the keys that are down into each frame's inputs.
 *
 * A held input gets one row, and any other gets one in each frame in which a key of it is down. The
 * keys of a number add up, so they can be the bits of a mask. A label of an input that is not held
 * is a command, and is given once for each press. No press is too short to reach a frame. */
#ifndef PLAY_CONTROLS_H
#define PLAY_CONTROLS_H

#include "bindings.h"
#include "inputs/inputs.h"

struct controls {
    const struct schema *schema;
    struct bindings bindings;
    double down[MOST_BINDINGS];    /* from 0 to 1, as a stick may be anywhere between */
    double pressed[MOST_BINDINGS]; /* the most since it last went down, until a frame has had it */
};

/* It borrows the schema. There is nothing to free. */
bool controls_init(struct controls *controls, const struct schema *schema, struct error *error);

/* False if there is no such binding. */
bool controls_press(struct controls *controls, uint64_t binding, double amount);
void controls_release_all(struct controls *controls);

/* Sets the next frame's inputs: by the keys, or else leaves them all to the pilot. */
bool controls_apply(struct controls *controls, bool pilot_drives, struct inputs *inputs,
                    struct error *error);

#endif
