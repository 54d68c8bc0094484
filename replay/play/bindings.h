/* Which key gives which value to which input: as the fields suggest, and else as seems fit. */
#ifndef PLAY_BINDINGS_H
#define PLAY_BINDINGS_H

#include "core/schema.h"
#include "text/json_writer.h"

enum {
    MOST_BINDINGS = 128,
};

struct binding {
    const struct channel *channel;
    const struct field *field;
    uint32_t index;
    double value;    /* as stored */
    const char *key; /* a constant; NULL if there were too few */
};

/* In the order of the schema. */
struct bindings {
    struct binding items[MOST_BINDINGS];
    size_t count;
};

/* It borrows the schema, and fails if a field's `keys` make no sense. */
bool bindings_make(struct bindings *bindings, const struct schema *schema, struct error *error);

/* Brings a number within what a field of numbers or bools takes. What it makes of 0 is the value
 * at rest. */
double field_clamp(const struct field *field, double number);

void write_bindings(struct json_writer *json, const char *key, const struct bindings *bindings);

#endif
