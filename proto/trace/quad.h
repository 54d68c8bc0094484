/* The work of planes.c for four neighboring columns of 4 bytes at once, with vector instructions.
 * Most of what games publish is such runs of floats. The result is the same, byte for byte. */
#ifndef TRACE_QUAD_H
#define TRACE_QUAD_H

#include "planes.h"

enum {
    QUAD_COLUMNS = 4,
    QUAD_WIDTH = 4,
    QUAD_BYTES = QUAD_COLUMNS * QUAD_WIDTH,
};

struct quad {
    uint32_t offset;                 /* of the first column, in a row */
    uint32_t firsts[QUAD_COLUMNS];   /* their first values */
    uint32_t carries[QUAD_COLUMNS];  /* all ones for a column of second order, else 0 */
    uint32_t all_bits[QUAD_COLUMNS]; /* from quad_encode(): every residual, or-ed together */
};

/* Whether the columns from this one on begin with such a run. */
bool quad_begins_at(const struct matrix *matrix, size_t column);

/* Plane p of column c is planes[c * QUAD_WIDTH + p]. For encoding each has room for QUAD_BYTES more
 * than there are rows. For decoding, one that is all zero is NULL. */
void quad_encode(struct quad *quad, const struct matrix *matrix, uint8_t *const planes[QUAD_BYTES]);
void quad_decode(const struct quad *quad, const struct matrix *matrix,
                 const uint8_t *const planes[QUAD_BYTES]);

#endif
