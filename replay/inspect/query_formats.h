/* Writes out the result of an SQL query, in constant memory. */
#ifndef INSPECT_QUERY_FORMATS_H
#define INSPECT_QUERY_FORMATS_H

#include <stdio.h>

#include "sql/query.h"

enum query_format {
    QUERY_AS_TABLE,
    QUERY_AS_JSON_LINES,
    QUERY_AS_CSV,
    QUERY_AS_JSON,
};

/* It stops quietly if the stream fails, which the caller finds with ferror(). */
bool query_write(FILE *stream, struct query *query, enum query_format format, struct error *error);

#endif
