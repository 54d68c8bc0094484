/* A set of frames in bounded memory. It is exact until it needs too many ranges; from then on those
 * that lie close together are joined. */
#ifndef VIEW_RANGES_H
#define VIEW_RANGES_H

#include "text/json_writer.h"

/* Both ends are included. */
struct range {
    uint64_t first;
    uint64_t last;
};

/* Zeroed is empty. */
struct ranges {
    struct range *items;
    size_t count;
    uint64_t frames;  /* how many were added, which stays exact */
    uint64_t bridged; /* gaps of up to this many frames have been closed */
};

/* Ranges come in ascending order. The set keeps at most `most`, which is at least 1. */
void ranges_add(struct ranges *ranges, struct range range, size_t most);
void ranges_free(struct ranges *ranges);

void write_ranges(struct json_writer *json, const char *key, const struct ranges *ranges);

#endif
