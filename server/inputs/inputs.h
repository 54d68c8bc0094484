/* Collects what a user sets, from a script, a socket or chance, into what a session is given each
 * frame: its inputs, or with the pilot on its overrides.
 *
 * On a held channel what is set lasts until it is set again or released. Released, a value is the
 * pilot's again, or without a pilot zero. */
#ifndef INPUTS_INPUTS_H
#define INPUTS_INPUTS_H

#include "core/path.h"
#include "core/value.h"

enum edit_kind {
    EDIT_SET,        /* the path's one value; without a key, in the channel's one row */
    EDIT_RELEASE,    /* all that the path covers */
    EDIT_EMPTY,      /* the channel has no rows */
    EDIT_NEW_ROW,    /* adds a row. The first of a frame replaces all the channel's rows */
    EDIT_SET_IN_ROW, /* the path's one value, in the row just added */
};

/* The path is about an input channel of the session's schema. */
struct edit {
    enum edit_kind kind;
    struct path path;
    struct value value;
};

struct inputs;

/* It borrows the schema. */
struct inputs *inputs_open(const struct schema *schema);
void inputs_close(struct inputs *inputs); /* takes NULL */

/* A copy, on which edits can be tried without harm. */
struct inputs *inputs_copy(const struct inputs *inputs);

/* The same, faster, over other inputs of the same schema. */
void inputs_assign(struct inputs *copy, const struct inputs *inputs);

/* Starts from what was in force in a frame of the session. */
void inputs_inherit(struct inputs *inputs, const struct frame *frame);

/* For the next frame. One that is refused changes nothing. */
bool inputs_edit(struct inputs *inputs, const struct edit *edit, struct error *error);

/* The next frame's rows, for session_submit(). They last until the next call to any of these. */
const struct rows *inputs_take(struct inputs *inputs);

/* Resolves the path of an input, and says so if it is none. */
bool inputs_resolve(struct path *path, const struct schema *schema, const char *text,
                    struct error *error);

#endif
