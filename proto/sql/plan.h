/* Turns a query's bounds on `trace`, `frame` and keys, and its order, into the frames and rows
 * that a scan must read. */
#ifndef SQL_PLAN_H
#define SQL_PLAN_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/key.h"

/* Both ends are included. It is empty if `first` is the greater. */
struct frame_range {
    int64_t first;
    int64_t last;
    bool backward;
};

/* What `=` is looked up by within a frame: the parts of a key, and then the row's place. */
enum {
    LOOKUP_PLACE = MAX_KEYS,
    LOOKUPS,
};

/* The two halves of SQLite's xBestIndex and xFilter. `columns` has the column of each lookup, or
 * NO_COLUMN. The trace, and the value of a lookup, are NULL where any will do. */
#define NO_COLUMN (-2)
int plan_choose(sqlite3_index_info *plan, size_t trace_count, const int columns[LOOKUPS]);
struct frame_range plan_range(int flags, const char *operators, sqlite3_value **bounds,
                              uint64_t last_frame);
const char *plan_trace(const char *operators, sqlite3_value **bounds);
sqlite3_value *plan_lookup(const char *operators, sqlite3_value **bounds, int lookup);

#endif
