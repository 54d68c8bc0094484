/* Writes a trace, only ever at its end. Whatever stops it, what it has written opens. */
#ifndef TRACE_WRITER_H
#define TRACE_WRITER_H

#include "core/rows.h"
#include "header.h"
#include "trace.h"

struct writer;

/* Writes the header, which it copies. The trace has a hidden name until it is published. Without
 * `replace`, a file at the path is an error. */
struct writer *writer_open(const char *path, bool replace, const struct header *header,
                           struct error *error);

/* Gives the trace its name now, with every frame so far. */
bool writer_publish(struct writer *writer, struct error *error);

/* For a trace that has frames to come, and should outlive a kill. It gets its name now, unless an
 * old file has that: then it is PATH.part until writer_end() has made it whole. */
bool writer_go_live(struct writer *writer, struct error *error);

/* The name under which it was put. */
const char *writer_path(const struct writer *writer);

/* Of the file itself, whatever has become of its name. It lasts as long as the writer. */
int writer_descriptor(const struct writer *writer);

/* The content of a file setting, given by its place in the header. Before the first frame. */
bool writer_add_file(struct writer *writer, size_t setting, const void *data, size_t size,
                     struct error *error);

/* The same for all of them, out of a trace with the same settings. */
bool writer_copy_files(struct writer *writer, const struct trace *trace, struct error *error);

/* In place of its first frames: copies a trace's records as they are, up to the start of one of its
 * chunks. The two must have the same schema, and neither may be lean. */
bool writer_copy_history(struct writer *writer, const struct trace *trace,
                         const struct place *next_chunk, struct error *error);

/* Frames come one by one from 0. They are kept in memory until their chunk is full. */
bool writer_add_frame(struct writer *writer, const struct frame *frame, struct error *error);

/* The frame in which the game failed, crashed or hung. Only the end can follow. */
bool writer_add_unfinished_frame(struct writer *writer, const struct frame *frame,
                                 struct error *error);

/* What save() wrote after a frame. */
bool writer_add_keyframe(struct writer *writer, uint64_t frame, const void *data, size_t size,
                         struct error *error);

/* Closes the chunk early, so that every frame so far is in the file. */
bool writer_flush(struct writer *writer, struct error *error);
bool writer_has_unwritten_frames(const struct writer *writer);

/* Completes the trace. The message, which may be NULL, tells of a fault. */
bool writer_end(struct writer *writer, enum end end, const char *message, struct error *error);

/* Removes the trace if it was never published, and never went live. Takes NULL. */
void writer_close(struct writer *writer);

#endif
