/* Turns a few columns at once into byte planes, and back, with vector instructions. They are the
 * compiler's own, so they are SSE2 or NEON where there is that, and plain code anywhere else.
 *
 * A bundle is sixteen bytes of lanes, with a column in each. It keeps its place in them from one
 * block of rows to the next. */
#ifndef TRACE_BUNDLE_H
#define TRACE_BUNDLE_H

#include <stdbool.h>

#include "matrix.h"

enum {
    BUNDLE_BYTES = 16,
    BUNDLE_BLOCK_ROWS = 128, /* few enough to stay in the first cache while every bundle passes */
};

enum lanes {
    LANES_CONSTANT, /* each as wide as its column. Only for decoding */
    LANES_OF_4,     /* narrower columns too */
    LANES_OF_8,
    LANE_KINDS,
};

/* Bytes that lie together both in a row and in the lanes. The size is a power of two. */
struct piece {
    uint32_t offset;
    uint8_t place;
    uint8_t size;
};

/* Zero but for `lanes`, it is empty. Each array of bytes is by their place in the lanes. */
struct bundle {
    enum lanes lanes;
    uint32_t used;
    uint32_t piece_count;
    struct piece pieces[BUNDLE_BYTES];

    uint8_t value[BUNDLE_BYTES];
    uint8_t step[BUNDLE_BYTES];
    uint8_t carry[BUNDLE_BYTES];    /* all ones in a lane of second order */
    uint8_t all_bits[BUNDLE_BYTES]; /* from encoding: every residual, or-ed together */

    /* For the caller to set, or to leave NULL. A target has room for BUNDLE_BYTES more than there
     * are rows. A source that is NULL is all zero. */
    union {
        uint8_t *targets[BUNDLE_BYTES];
        const uint8_t *sources[BUNDLE_BYTES];
    };
};

bool bundle_has_room(const struct bundle *bundle, struct column column);

/* Both return the place of the column's lowest byte. `first` points to its first value. */
size_t bundle_add_to_encode(struct bundle *bundle, struct column column, const uint8_t *first,
                            bool second_order);
size_t bundle_add_to_decode(struct bundle *bundle, struct column column, const uint8_t *first,
                            bool second_order);

/* Each does the block that begins with that row. Blocks come in order, and all but the last are
 * full. */
void bundle_encode(struct bundle *bundle, const struct matrix *matrix, size_t first_row);
void bundle_decode(struct bundle *bundle, const struct matrix *matrix, size_t first_row);

#endif
