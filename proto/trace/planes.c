#include "planes.h"

/* A column's descriptor byte: how many planes it has, and whether it is differenced twice. A
 * constant column has no planes, only its first value. */
enum {
    PLANE_COUNT_MASK = 0x0f,
    SECOND_ORDER = 0x10,
};

/* How many rows are looked at to choose between the two. */
#define SAMPLES 64

static uint64_t *values_for(const struct matrix *matrix, struct planes_scratch *scratch)
{
    scratch->values.size = 0;
    return (uint64_t *)buffer_extend(&scratch->values, matrix->row_count * sizeof(uint64_t));
}

/* Inlined with a constant width, these are one load or store a row. */
static inline void gather_as(uint64_t *restrict values, const struct matrix *matrix,
                             uint32_t offset, size_t width)
{
    const uint8_t *data = matrix->data + offset;
    const uint32_t *starts = matrix->starts;
    for (size_t i = 0, count = matrix->row_count; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, data + starts[i], width);
        values[i] = value;
    }
}

static inline void scatter_as(const uint64_t *values, const struct matrix *matrix, uint32_t offset,
                              size_t width)
{
    uint8_t *data = matrix->data + offset;
    const uint32_t *starts = matrix->starts;
    for (size_t i = 0, count = matrix->row_count; i < count; i++)
        memcpy(data + starts[i], &values[i], width);
}

static void gather(uint64_t *values, const struct matrix *matrix, struct column column)
{
    if (column.width == 4)
        gather_as(values, matrix, column.offset, 4);
    else if (column.width == 1)
        gather_as(values, matrix, column.offset, 1);
    else if (column.width == 2)
        gather_as(values, matrix, column.offset, 2);
    else
        gather_as(values, matrix, column.offset, 8);
}

static void scatter(const uint64_t *values, const struct matrix *matrix, struct column column)
{
    if (column.width == 4)
        scatter_as(values, matrix, column.offset, 4);
    else if (column.width == 1)
        scatter_as(values, matrix, column.offset, 1);
    else if (column.width == 2)
        scatter_as(values, matrix, column.offset, 2);
    else
        scatter_as(values, matrix, column.offset, 8);
}

/* Small differences of either sign become small numbers. `unused` is the bits above the width. */
static inline uint64_t zigzag(uint64_t difference, unsigned unused)
{
    uint64_t top = difference << unused;
    return ((top << 1) ^ (0 - (top >> 63))) >> unused;
}

static inline uint64_t unzigzag(uint64_t residual)
{
    return (residual >> 1) ^ (0 - (residual & 1));
}

static int bit_length(uint64_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

static bool second_order_is_shorter(const uint64_t *values, size_t count, unsigned unused)
{
    int gain = 0;
    for (size_t i = 2; i < count; i += count / SAMPLES | 1) {
        uint64_t step = values[i] - values[i - 1];
        uint64_t earlier_step = values[i - 1] - values[i - 2];
        gain += bit_length(zigzag(step, unused)) - bit_length(zigzag(step - earlier_step, unused));
    }
    return gain > 0;
}

/* Turns values into residuals, and returns the column's descriptor. */
static uint8_t difference(uint64_t *values, size_t count, unsigned unused)
{
    bool second = second_order_is_shorter(values, count, unused);
    uint64_t carry = second ? UINT64_MAX : 0;
    uint64_t previous = values[0];
    uint64_t expected_step = 0;
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t step = values[i] - previous;
        previous = values[i];
        values[i] = zigzag(step - expected_step, unused);
        expected_step = step & carry;
        all_bits |= values[i];
    }
    return (uint8_t)((bit_length(all_bits) + 7) / 8 | (second ? SECOND_ORDER : 0));
}

static void accumulate(uint64_t *values, size_t count, uint64_t first, uint8_t descriptor)
{
    uint64_t carry = descriptor & SECOND_ORDER ? UINT64_MAX : 0;
    uint64_t value = first;
    uint64_t step = 0;
    for (size_t i = 0; i < count; i++) {
        step = (step & carry) + unzigzag(values[i]);
        value += step;
        values[i] = value;
    }
}

static void split_plane(uint8_t *restrict plane, const uint64_t *values, size_t count, int place)
{
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)(values[i] >> 8 * place);
}

static void join_plane(uint64_t *restrict values, const uint8_t *plane, size_t count, int place)
{
    for (size_t i = 0; i < count; i++)
        values[i] |= (uint64_t)plane[i] << 8 * place;
}

void planes_encode(struct buffer *out, const struct matrix *matrix, struct planes_scratch *scratch)
{
    size_t count = matrix->row_count;
    if (count == 0)
        return;

    uint64_t *values = values_for(matrix, scratch);
    size_t descriptors = out->size;
    buffer_extend(out, matrix->column_count);

    for (size_t i = 0; i < matrix->column_count; i++) {
        struct column column = matrix->columns[i];
        gather(values, matrix, column);
        buffer_add(out, &values[0], column.width);

        uint8_t descriptor = difference(values, count, (64 - 8 * column.width) % 64);
        out->data[descriptors + i] = descriptor;
        for (int place = 0; place < (descriptor & PLANE_COUNT_MASK); place++)
            split_plane(buffer_extend(&scratch->planes[place], count), values, count, place);
    }

    /* Noisy low bytes and quiet high ones stay apart, so that zstd codes each in its own way. */
    for (int place = 0; place < PLANES_MOST; place++) {
        buffer_add(out, scratch->planes[place].data, scratch->planes[place].size);
        scratch->planes[place].size = 0;
    }
}

/* Finds where each plane begins, and after the last of them where they end. */
static bool locate_planes(const uint8_t *at, size_t size, const struct matrix *matrix,
                          size_t starts[PLANES_MOST + 1])
{
    if (size < matrix->column_count)
        return false;

    starts[0] = matrix->column_count;
    for (size_t i = 0; i < matrix->column_count; i++) {
        unsigned planes = at[i] & ~SECOND_ORDER;
        if (planes > matrix->columns[i].width)
            return false;
        starts[0] += matrix->columns[i].width;
        for (unsigned place = 0; place < planes; place++)
            starts[place + 1] += matrix->row_count;
    }

    for (int place = 0; place < PLANES_MOST; place++)
        starts[place + 1] += starts[place];
    return starts[PLANES_MOST] <= size;
}

bool planes_decode(const uint8_t **at, const uint8_t *end, const struct matrix *matrix,
                   struct planes_scratch *scratch)
{
    size_t count = matrix->row_count;
    size_t starts[PLANES_MOST + 1] = {0};
    const uint8_t *descriptors = *at;
    if (count == 0)
        return true;
    if (!locate_planes(descriptors, (size_t)(end - descriptors), matrix, starts))
        return false;

    uint64_t *values = values_for(matrix, scratch);
    const uint8_t *firsts = descriptors + matrix->column_count;
    for (size_t i = 0; i < matrix->column_count; i++) {
        struct column column = matrix->columns[i];
        uint64_t first = 0;
        memcpy(&first, firsts, column.width);
        firsts += column.width;

        memset(values, 0, count * sizeof *values);
        for (int place = 0; place < (descriptors[i] & PLANE_COUNT_MASK); place++) {
            join_plane(values, descriptors + starts[place], count, place);
            starts[place] += count;
        }
        accumulate(values, count, first, descriptors[i]);
        scatter(values, matrix, column);
    }
    *at = descriptors + starts[PLANES_MOST];
    return true;
}

void planes_scratch_free(struct planes_scratch *scratch)
{
    buffer_free(&scratch->values);
    for (int place = 0; place < PLANES_MOST; place++)
        buffer_free(&scratch->planes[place]);
}
