/* Writes out the rows of a trace. A held channel is written where the dump begins, and when it
 * changes. */
#ifndef INSPECT_DUMP_H
#define INSPECT_DUMP_H

#include <stdio.h>

#include "compare/rules.h"
#include "trace/trace.h"

enum dump_format {
    DUMP_TABLE,
    DUMP_JSON_LINES,
    DUMP_CSV,
};

struct dump_options {
    const struct rules *rules; /* a row's key is always written. Overrides are only if asked for */
    uint64_t first_frame;
    uint64_t last_frame; /* it may lie past the end */
    enum dump_format format;
};

/* It stops quietly if the stream fails, which the caller finds with ferror(). */
bool dump_trace(FILE *stream, const struct trace *trace, const struct dump_options *options,
                struct error *error);

#endif
