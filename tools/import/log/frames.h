/* The second reading of a log: its rows, packed by a schema and written frame by frame. */
#ifndef LOG_FRAMES_H
#define LOG_FRAMES_H

#include "reader.h"
#include "trace/writer.h"

struct log_end {
    uint64_t frame; /* the last, which may lie after the log's last row */
    enum end end;
    const char *message; /* of a fault */
};

/* Writes every frame, and the end. */
bool frames_from_log(struct writer *writer, const struct schema *schema,
                     const struct log_source *source, struct log_end end, struct error *error);

#endif
