/* The name and the columns that a channel has as a table, over all traces that have it. */
#ifndef SQL_LAYOUT_H
#define SQL_LAYOUT_H

#include "core/schema.h"

/* The declared type of a column whose values are 32-bit floats. */
#define SINGLE_TYPE "FLOAT32"

enum column_kind {
    COLUMN_TRACE, /* these two are also the first two columns */
    COLUMN_FRAME,
    COLUMN_VALUE,
    COLUMN_ARRAY,   /* a whole field, as a BLOB */
    COLUMN_PLACE,   /* of the row in its frame */
    COLUMN_CHANGED, /* whether the rows are new in this frame */
};

struct table_layout {
    struct texts names;
    struct table_column {
        enum column_kind kind;
        const struct field *field;
        uint32_t index;
    } * columns;
    size_t count;
};

/* In this order. It borrows from the channels, and gets the columns of each that it lacks. */
void table_layout_begin(struct table_layout *layout);
void table_layout_add(struct table_layout *layout, const struct channel *channel);
void table_layout_end(struct table_layout *layout);
void table_layout_free(struct table_layout *layout);

/* The CREATE TABLE statement that tells SQLite of it, for the caller to free. */
char *table_layout_declaration(const struct table_layout *layout, bool shows_trace);

/* SQL ignores case, and has names of its own. This adds the name, with as many underscores after it
 * as make it new. */
void sql_names_add(struct texts *names, const char *name);

#endif
