/* Turns a query's bounds on `trace` and `frame`, and its order, into the frames that a scan must
 * read. */
#ifndef SQL_PLAN_H
#define SQL_PLAN_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both ends are included. It is empty if `first` is the greater. */
struct frame_range {
    int64_t first;
    int64_t last;
    bool backward;
};

/* The two halves of SQLite's xBestIndex and xFilter. The trace is NULL where any will do. */
int plan_choose(sqlite3_index_info *plan, size_t trace_count);
struct frame_range plan_range(int flags, const char *operators, sqlite3_value **bounds,
                              uint64_t last_frame);
const char *plan_trace(const char *operators, sqlite3_value **bounds);

#endif
