/* Turns columns of numbers that change slowly into bytes that compress well: the first or second
 * difference of their bits, zigzagged, and split into planes of low and high bytes. */
#ifndef TRACE_PLANES_H
#define TRACE_PLANES_H

#include "core/buffer.h"
#include "matrix.h"

#define PLANES_MOST 8

/* Memory that is kept between calls. Zeroed is ready. */
struct planes_scratch {
    struct buffer unsorted;
    struct buffer planes[PLANES_MOST];
};

void planes_encode(struct buffer *out, const struct matrix *matrix, struct planes_scratch *scratch);

/* Fills in the matrix's columns and moves `*at` on. False if the bytes up to `end` do not fit. */
bool planes_decode(const uint8_t **at, const uint8_t *end, const struct matrix *matrix);

void planes_scratch_free(struct planes_scratch *scratch);

#endif
