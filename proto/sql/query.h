/* Read-only SQL over a trace, with a table for each channel. docs/sql.md describes the tables. */
#ifndef SQL_QUERY_H
#define SQL_QUERY_H

#include "core/value.h"
#include "trace/trace.h"

enum query_step {
    QUERY_ROW,
    QUERY_DONE,
    QUERY_FAILED, /* an error of VERDICT_INCOMPATIBLE means that the trace is lean */
};

struct query;

/* Takes one statement. The trace must outlive the query. */
struct query *query_open(const struct trace *trace, const char *text, struct error *error);
void query_close(struct query *query); /* takes NULL */

size_t query_column_count(const struct query *query);
const char *query_column_name(const struct query *query, size_t column);

enum query_step query_next(struct query *query, struct error *error);

/* Of the present row, until the next. NULL is VALUE_NONE. */
struct value query_value(const struct query *query, size_t column);

/* For all of this process's queries together. One that needs more fails. */
void query_limit_memory(size_t bytes);

#endif
