/* Checks a run against a trace, a chunk at a time. While the digests agree, nothing is decoded. */
#ifndef COMPARE_CHECKER_H
#define COMPARE_CHECKER_H

#include "differ.h"
#include "trace/cursor.h"

struct checker;

/* It borrows both. The differ's recorded schema is the trace's. */
struct checker *checker_open(const struct trace *trace, struct differ *differ);
void checker_close(struct checker *checker); /* takes NULL */

/* Starts after this frame instead of at frame 0. It is taken to be as recorded. */
void checker_start_after(struct checker *checker, const struct frame *frame);

/* Frames come one by one, and only complete ones. Those that the trace does not have complete are
 * passed over. These fail only if the trace cannot be read. */
bool checker_add(struct checker *checker, const struct frame *frame, struct error *error);

/* Compares the frames of a chunk that the run did not get to the end of. Digests cannot tell about
 * those, so in a lean trace they are passed over. */
bool checker_finish(struct checker *checker, struct error *error);

/* Judges a field whose digest in these frames is not the recorded one. */
void checker_judge_digest(struct differ *differ, struct pair *pair, const struct field *field,
                          struct chunk_span span);

#endif
