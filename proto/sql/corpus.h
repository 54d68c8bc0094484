/* The traces that a query is about. Channels of one name are one table, whichever trace has them.
 */
#ifndef SQL_CORPUS_H
#define SQL_CORPUS_H

#include "trace/trace.h"

/* It borrows all of these. */
struct corpus_member {
    const struct trace *trace;
    const char *name;            /* for the column `trace` */
    const struct schema *schema; /* the trace's own, or a copy with other names */
    uint64_t last_frame;         /* what comes after it is left out */
};

struct corpus {
    const struct corpus_member *members;
    size_t count;
    bool shows_trace; /* if not, that column is left out of `select *` */
};

static inline struct corpus_member corpus_member_of(const struct trace *trace)
{
    return (struct corpus_member){trace, trace->path, &trace->header.schema, trace->last_frame};
}

#endif
