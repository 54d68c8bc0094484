/* An open trace: its header, how it ends, and where its records are. cursor.h reads its frames.
 *
 * A trace that was cut or damaged opens up to its last whole chunk. Messages about a trace do not
 * name it, as most callers already have. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "core/rows.h"
#include "header.h"
#include "index.h"

struct trace {
    char *path;
    int file;
    uint64_t size;
    struct header header;
    struct index index;

    uint64_t last_frame;
    enum end end;
    char *end_message; /* of a fault, or NULL */

    /* If it is not whole, `flaw` says why: VERDICT_TRUNCATED or VERDICT_DAMAGED. */
    bool whole;
    bool being_written; /* by a writer that is still alive, which is why it is not whole */
    struct error flaw;
    uint64_t scanned; /* the offset after the last record that a scan accepted */
};

/* NULL unless it is a trace with at least frame 0. */
struct trace *trace_open(const char *path, struct error *error);

/* The same for a file that is open already, which stays the caller's. The name is for messages. */
struct trace *trace_open_descriptor(int file, const char *name, struct error *error);

void trace_close(struct trace *trace); /* takes NULL */

/* Takes in what has been written since, if it was not whole. No cursor may be reading meanwhile. */
void trace_refresh(struct trace *trace);

/* The last frame that the game completed. After a fault, the next has its inputs alone. */
static inline uint64_t trace_last_complete_frame(const struct trace *trace)
{
    return trace->last_frame - end_is_fault(trace->end);
}

/* Keyframes divide a whole trace into stretches, each with at least one complete frame. A stretch
 * begins after a keyframe; that is NULL for the first, and for the one past the last. */
size_t trace_stretches(const struct trace *trace);
const struct place *trace_stretch_start(const struct trace *trace, size_t stretch);

/* These replace what is in the buffer. The setting is one of the header's, and is embedded. */
bool trace_read_file(const struct trace *trace, const struct recorded_setting *setting,
                     struct buffer *content, struct error *error);
bool trace_read_keyframe(const struct trace *trace, const struct place *keyframe,
                         struct buffer *state, struct error *error);

/* Reads every keyframe, only to see that none is damaged. */
bool trace_check_keyframes(const struct trace *trace, struct error *error);

#endif
