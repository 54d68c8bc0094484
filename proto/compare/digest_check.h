/* Compares by the digests in a trace's chunks: with the rows of another run, or with the digests of
 * another trace. While digests agree, nothing is decoded. */
#ifndef COMPARE_DIGEST_CHECK_H
#define COMPARE_DIGEST_CHECK_H

#include "differ.h"
#include "trace/cursor.h"

struct digest_check;

/* It borrows both. The trace is that side of the differ, and the rows will be the other. */
struct digest_check *digest_check_open(struct differ *differ, const struct trace *trace,
                                       enum run_side side);
void digest_check_close(struct digest_check *check); /* takes NULL */

/* Frames come one by one, and only those that both sides completed. They are compared once a chunk
 * is full. These fail only if the trace cannot be read. */
bool digest_check_add(struct digest_check *check, const struct frame *frame, struct error *error);

/* Compares the frames of a chunk that the run did not get to the end of. Digests cannot tell about
 * those, so in a lean trace they stay uncovered. */
bool digest_check_finish(struct digest_check *check, struct error *error);

/* For two lean traces whose cursors are on chunks that end with the same frame. */
void compare_lean_chunks(struct differ *differ, const struct cursor *recorded,
                         const struct cursor *actual);

#endif
