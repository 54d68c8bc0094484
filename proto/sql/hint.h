/* Suggests a table or a column for a mistyped one.
 *
 * SQLite has no call that says which name it missed, and its wording changes between versions. So
 * each word of the query that the message repeats is replaced by the nearest name, and a
 * replacement is suggested if SQLite then stops complaining of it. */
#ifndef SQL_HINT_H
#define SQL_HINT_H

#include <sqlite3.h>

#include "core/memory.h"

/* Adds to the error, which has SQLite's message on why the query could not be prepared. */
void sql_hint(sqlite3 *database, const char *query, const struct texts *tables,
              const struct texts *columns, struct error *error);

#endif
