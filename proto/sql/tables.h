/* A trace's channels as SQLite virtual tables. */
#ifndef SQL_TABLES_H
#define SQL_TABLES_H

#include <sqlite3.h>

#include "query.h"

/* What the tables of one database share. It must outlive the database. */
struct table_source {
    const struct trace *trace;
    struct texts names; /* of the tables, by channel */

    bool failed; /* to read the trace, as `error` says */
    struct error error;
};

/* Fills in the names, for the caller to free. Returns SQLite's result code. */
int tables_create(sqlite3 *database, struct table_source *source);

#endif
