/* Finds a comparison that can never be true, as `state = 'bial'` is. SQLite has no call that shows
 * what a column is compared with, so this reads the query's tokens. It knows =, !=, IS, IN and
 * CASE, on a column or on an alias of one. */
#ifndef SQL_LITERALS_H
#define SQL_LITERALS_H

#include "core/schema.h"

/* The columns that a query reads. They are borrowed. */
struct read_columns {
    struct read_column {
        const char *name;
        const struct field *field;
    } * items;
    size_t count;
};

/* For a query that SQLite has accepted. */
bool literals_check(const char *query, const struct read_columns *columns, struct error *error);

#endif
