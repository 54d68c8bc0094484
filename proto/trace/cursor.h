/* Reads the frames of a trace, in any order. It holds one chunk, and decodes a channel only when
 * asked for it. A trace can have many cursors, on any threads. */
#ifndef TRACE_CURSOR_H
#define TRACE_CURSOR_H

#include "chunk.h"
#include "trace.h"

struct cursor;

/* The trace must outlive it. */
struct cursor *cursor_open(const struct trace *trace);
void cursor_close(struct cursor *cursor); /* takes NULL */
const struct trace *cursor_trace(const struct cursor *cursor);

/* What these give lasts until the cursor moves to another chunk. A channel that a lean trace does
 * not store has no rows. A channel may be of any schema that equals the trace's. */
bool cursor_rows(struct cursor *cursor, uint64_t frame, const struct channel *channel,
                 struct rows *rows, struct error *error);

/* After cursor_rows(): the channel has no fresh rows from the next frame up to the one before this.
 */
uint64_t cursor_idle_until(const struct cursor *cursor, const struct channel *channel);

/* All channels at once. The frame lasts until the next call. */
bool cursor_frame(struct cursor *cursor, uint64_t number, struct frame *frame, struct error *error);

/* For work by the chunk: moves to the one with that frame, and tells of it. */
bool cursor_seek(struct cursor *cursor, uint64_t frame, struct error *error);
struct chunk_span cursor_span(const struct cursor *cursor);
const struct chunk_part *cursor_part(const struct cursor *cursor, const struct channel *channel);

#endif
