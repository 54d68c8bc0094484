/* The fields of a channel whose digests differ, each narrowed down to its frames by the finer
 * digests that a lean trace may have. */
#ifndef COMPARE_SUSPECTS_H
#define COMPARE_SUSPECTS_H

#include "trace/cursor.h"
#include "trace/slices.h"

struct suspect {
    const struct field *field;
    bool alike;     /* the two digests were taken over the same rows and values */
    uint64_t first; /* it differs somewhere in these frames */
    uint64_t last;
};

/* Zeroed is empty. The caller frees the items. */
struct suspects {
    struct suspect *items;
    size_t count;
};

/* A field's slices, from that frame of the window up to the end of the cursor's chunk. Those that
 * the trace does not have, or that cannot be read, are left out. */
void slices_of_trace(struct slices *slices, const struct cursor *cursor,
                     const struct channel *channel, uint32_t field, uint64_t first);

/* Adds it once for each slice in which the two sides differ; or as it is, if they do not tell. */
void suspects_add(struct suspects *suspects, struct suspect suspect, const struct slices *a,
                  const struct slices *b);

/* By frame, and then by field. */
void suspects_sort(struct suspects *suspects);

#endif
