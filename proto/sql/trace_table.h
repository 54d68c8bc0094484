/* The table that has a row for each trace: its game, seed, end and settings. */
#ifndef SQL_TRACE_TABLE_H
#define SQL_TRACE_TABLE_H

#include <sqlite3.h>

#include "corpus.h"

/* Returns SQLite's result code. */
int trace_table_create(sqlite3 *database, const char *name, const struct corpus *corpus);

#endif
