/* The channels of a corpus as SQLite virtual tables. */
#ifndef SQL_TABLES_H
#define SQL_TABLES_H

#include <sqlite3.h>

#include "corpus.h"
#include "layout.h"

/* What the tables of one database share. It must outlive the database. */
struct table_source {
    struct corpus corpus;
    struct texts names; /* of the tables; the last is that of the traces */
    struct merged_channel {
        const struct channel *first; /* of that name */
        struct table_layout layout;
    } * channels;
    size_t count;

    bool failed; /* to read a trace, as `error` says */
    struct error error;
};

/* Fills in the source from its corpus. Returns SQLite's result code. Free the source in any case.
 */
int tables_create(sqlite3 *database, struct table_source *source);
void table_source_free(struct table_source *source);

#endif
