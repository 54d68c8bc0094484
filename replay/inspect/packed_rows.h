/* Writes a channel's rows in binary, for a program to take as an array. docs/python.md has the
 * layout. */
#ifndef INSPECT_PACKED_ROWS_H
#define INSPECT_PACKED_ROWS_H

#include <stdio.h>

#include "trace/trace.h"

struct packed_rows_options {
    const char *channel; /* NULL for just the line that describes the trace */
    uint64_t first_frame;
    uint64_t last_frame; /* it may lie past the end */
    bool changes_only;   /* of a held channel; otherwise it is written in every frame */
};

/* It stops quietly if the stream fails, which the caller finds with ferror(). */
bool packed_rows_write(FILE *stream, const struct trace *trace,
                       const struct packed_rows_options *options, struct error *error);

#endif
