/* Some columns of some rows, with the rows taken in a given order. */
#ifndef TRACE_MATRIX_H
#define TRACE_MATRIX_H

#include <stddef.h>
#include <stdint.h>

struct column {
    uint32_t offset; /* in a row */
    uint32_t width;  /* 1, 2, 4 or 8 */
};

/* Every column of every row lies within `data`. */
struct matrix {
    uint8_t *data;
    const uint32_t *starts; /* the offset in `data` of each row, in that order */
    size_t row_count;
    const struct column *columns;
    size_t column_count;
};

#endif
