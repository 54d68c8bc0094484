/* What the two targets for traces share. */
#ifndef FUZZ_READ_TRACE_H
#define FUZZ_READ_TRACE_H

#include "core/buffer.h"

/* Calls `add` with the content of each small trace in traces/. */
void for_small_traces(const char *folder, void (*add)(const char *, const struct buffer *));

/* Opens the bytes as a trace, and reads its files, its keyframes and a frame of each chunk. */
void read_trace(const void *data, size_t size);

#endif
