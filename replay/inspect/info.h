/* What a trace holds, and how much of it. */
#ifndef INSPECT_INFO_H
#define INSPECT_INFO_H

#include "text/json_writer.h"
#include "trace/trace.h"

/* It borrows the trace. */
struct info {
    const struct trace *trace;
    struct channel_size {
        uint64_t rows; /* of a held channel, counted when they change */
        uint64_t bytes;
    } * channels;
};

/* Reads every chunk, but decodes none. Free it whether this succeeds or not. */
bool info_measure(struct info *info, const struct trace *trace, struct error *error);
void info_free(struct info *info);

void info_report(struct buffer *out, const struct info *info);

/* As members of the open object. */
void info_write(struct json_writer *json, const struct info *info);

/* "4.2 MB" */
void print_size(struct buffer *out, uint64_t bytes);

#endif
