/* What the readers of the two script formats give to script.c: a line at a time, as edits. */
#ifndef INPUTS_SCRIPT_LINE_H
#define INPUTS_SCRIPT_LINE_H

#include <stdio.h>

#include "inputs.h"

/* It owns the values of its edits. Zeroed is empty. */
struct script_line {
    uint64_t number;
    uint64_t frame;
    struct placed_edit {
        struct edit edit;
        size_t column; /* from 1 */
    } * edits;
    size_t count;
};

/* Copies the edit's value. */
void script_line_add(struct script_line *line, const struct edit *edit, size_t column);

/* Whether a column or a key that is no input is one that people keep their remarks in. Any other
 * name is refused, as it may be an input that was mistyped. */
bool script_is_remark(const char *name);

enum reading {
    READ_LINE,
    READ_END,
    READ_ERROR,
};

/* A reader borrows the file, the name and the schema. Its messages begin with name, line and
 * column. next() fills in an empty line, which the caller frees in any case. */
struct script_format {
    void *(*open)(FILE *file, const char *name, const struct schema *schema, struct error *error);
    enum reading (*next)(void *reader, struct script_line *line, struct error *error);
    void (*close)(void *reader);
};

extern const struct script_format script_csv;
extern const struct script_format script_json_lines;

#endif
