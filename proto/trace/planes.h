/* Turns columns of numbers that change slowly into bytes that compress well: the first or second
 * difference of their bits, zigzagged, and split into planes of low and high bytes. */
#ifndef TRACE_PLANES_H
#define TRACE_PLANES_H

#include "core/buffer.h"

struct column {
    uint32_t offset; /* in a row */
    uint32_t width;  /* 1, 2, 4 or 8 */
};

/* Some columns of some rows, with the rows taken in a given order. */
struct matrix {
    uint8_t *data;
    const uint32_t *starts; /* the offset in `data` of each row, in that order */
    size_t row_count;
    const struct column *columns;
    size_t column_count;
};

#define PLANES_MOST 8

/* Memory that is kept between calls. Zeroed is ready. */
struct planes_scratch {
    struct buffer values;
    struct buffer planes[PLANES_MOST];
};

void planes_encode(struct buffer *out, const struct matrix *matrix, struct planes_scratch *scratch);

/* Fills in the matrix's columns and moves `*at` on. False if the bytes up to `end` do not fit. */
bool planes_decode(const uint8_t **at, const uint8_t *end, const struct matrix *matrix,
                   struct planes_scratch *scratch);

void planes_scratch_free(struct planes_scratch *scratch);

#endif
