/* Watches two builds run freely, and tells a gradual drift from a jump. It is only a hint: a small
 * change of a constant drifts too, and rounding can tip a threshold. */
#ifndef RESYNC_DRIFT_H
#define RESYNC_DRIFT_H

#include "compare/pair.h"

/* Zeroed has seen nothing. Differences are shares of the values' size. */
struct drift {
    uint64_t first_frame;
    uint64_t frame;       /* the latest with a difference */
    double widest;        /* so far */
    double widest_before; /* that frame */
    char *jump;           /* the field, or NULL */
    uint64_t jump_frame;
};

/* It excuses nothing. */
struct excuser drift_watcher(struct drift *drift);

/* Adds a note, if it has seen any difference. */
void drift_hint(const struct drift *drift, struct texts *notes);

void drift_free(struct drift *drift);

#endif
