/* A test on a frame, for running until it holds: car[0].lap >= 2. */
#ifndef INPUTS_CONDITION_H
#define INPUTS_CONDITION_H

#include "core/path.h"
#include "core/value.h"

/* How many frames a condition is waited for, unless the user says otherwise. */
#define DEFAULT_FRAMES_UNTIL 1000000

enum ordering {
    ORDERING_LESS = 1 << 0,
    ORDERING_EQUAL = 1 << 1,
    ORDERING_GREATER = 1 << 2,
    ORDERING_NONE = 1 << 3,
};

struct condition {
    struct path path;  /* without a key, any row will do */
    unsigned accepted; /* the orderings that satisfy it */
    struct value value;
};

/* The operator is ==, =, !=, <, <=, > or >=. A text is read as the field's type: a label, say. On
 * failure there is nothing to free. */
bool condition_init(struct condition *condition, const struct schema *schema, const char *path,
                    const char *operator_text, struct value value, struct error *error);

/* The same, from "PATH OP VALUE". */
bool condition_parse(struct condition *condition, const struct schema *schema, const char *text,
                     struct error *error);

bool condition_holds(const struct condition *condition, const struct frame *frame);
void condition_free(struct condition *condition);

#endif
