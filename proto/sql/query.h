/* Read-only SQL over traces, with a table for each channel. docs/sql.md describes the tables. */
#ifndef SQL_QUERY_H
#define SQL_QUERY_H

#include "core/value.h"
#include "corpus.h"

enum query_step {
    QUERY_ROW,
    QUERY_DONE,
    QUERY_FAILED, /* an error of VERDICT_INCOMPATIBLE means that the trace is lean */
};

struct query;

/* They take one statement. The trace, or the corpus's members, must outlive the query. */
struct query *query_open(const struct trace *trace, const char *text, struct error *error);
struct query *query_open_corpus(const struct corpus *corpus, const char *text, struct error *error);
void query_close(struct query *query); /* takes NULL */

/* Fails if it compares a column with a value that it cannot hold, such as a mistyped label. */
bool query_check_literals(const struct query *query, struct error *error);

size_t query_column_count(const struct query *query);
const char *query_column_name(const struct query *query, size_t column);

enum query_step query_next(struct query *query, struct error *error);

/* Of the present row, until the next. NULL is VALUE_NONE. */
struct value query_value(const struct query *query, size_t column);

/* For all of this process's queries together. One that needs more fails. */
void query_limit_memory(size_t bytes);

#endif
