#include "planes.h"

#include "quad.h"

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

static uint64_t value_at(const struct matrix *matrix, struct column column, size_t row)
{
    const uint8_t *at = matrix->data + matrix->starts[row] + column.offset;
    uint64_t value = 0;
    if (column.width == 4)
        memcpy(&value, at, 4);
    else
        memcpy(&value, at, column.width);
    return value;
}

static unsigned unused_bits(struct column column)
{
    return (64 - 8 * column.width) % 64;
}

static bool second_order_is_shorter(const struct matrix *matrix, struct column column)
{
    unsigned unused = unused_bits(column);
    int gain = 0;
    for (size_t i = 2; i < matrix->row_count; i += matrix->row_count / SAMPLES | 1) {
        uint64_t middle = value_at(matrix, column, i - 1);
        uint64_t step = value_at(matrix, column, i) - middle;
        uint64_t earlier_step = middle - value_at(matrix, column, i - 2);
        gain += bit_length(zigzag(step, unused)) - bit_length(zigzag(step - earlier_step, unused));
    }
    return gain > 0;
}

static uint8_t describe(uint64_t all_bits, bool second_order)
{
    return (uint8_t)((bit_length(all_bits) + 7) / 8 | (second_order ? SECOND_ORDER : 0));
}

static bool is_constant(const uint64_t *values, size_t count)
{
    return memcmp(values, values + 1, (count - 1) * sizeof *values) == 0;
}

/* Turns values into residuals, and returns the column's descriptor. */
static uint8_t difference(uint64_t *values, size_t count, unsigned unused, bool second_order)
{
    uint64_t carry = second_order ? UINT64_MAX : 0;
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
    return describe(all_bits, second_order);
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

/* Both of these add the planes to those in the scratch, and set the descriptors. */
static void encode_one(const struct matrix *matrix, struct column column, uint8_t *descriptor,
                       struct planes_scratch *scratch)
{
    size_t count = matrix->row_count;
    uint64_t *values = values_for(matrix, scratch);
    gather(values, matrix, column);

    *descriptor = 0;
    if (!is_constant(values, count))
        *descriptor =
            difference(values, count, unused_bits(column), second_order_is_shorter(matrix, column));
    for (int place = 0; place < (*descriptor & PLANE_COUNT_MASK); place++)
        split_plane(buffer_extend(&scratch->planes[place], count), values, count, place);
}

static void encode_four(const struct matrix *matrix, const struct column *columns,
                        uint8_t *descriptors, struct planes_scratch *scratch)
{
    struct quad quad = {.offset = columns[0].offset};
    for (size_t i = 0; i < QUAD_COLUMNS; i++) {
        quad.firsts[i] = (uint32_t)value_at(matrix, columns[i], 0);
        quad.carries[i] = second_order_is_shorter(matrix, columns[i]) ? UINT32_MAX : 0;
    }

    /* Room for the last square; and it keeps the planes out of each other's sets in the cache. */
    size_t stride = matrix->row_count + 4 * QUAD_BYTES;
    scratch->values.size = 0;
    uint8_t *planes[QUAD_BYTES] = {buffer_extend(&scratch->values, QUAD_BYTES * stride)};
    for (size_t i = 1; i < QUAD_BYTES; i++)
        planes[i] = planes[i - 1] + stride;
    quad_encode(&quad, matrix, planes);

    for (size_t i = 0; i < QUAD_COLUMNS; i++) {
        descriptors[i] = describe(quad.all_bits[i], quad.carries[i]);
        for (int place = 0; place < (descriptors[i] & PLANE_COUNT_MASK); place++)
            buffer_add(&scratch->planes[place], planes[i * QUAD_WIDTH + place], matrix->row_count);
    }
}

void planes_encode(struct buffer *out, const struct matrix *matrix, struct planes_scratch *scratch)
{
    if (matrix->row_count == 0)
        return;

    size_t descriptors = out->size;
    buffer_extend(out, matrix->column_count);
    for (size_t i = 0; i < matrix->column_count; i++)
        buffer_add(out, matrix->data + matrix->starts[0] + matrix->columns[i].offset,
                   matrix->columns[i].width);

    for (size_t i = 0; i < matrix->column_count;) {
        bool four = quad_begins_at(matrix, i);
        if (four)
            encode_four(matrix, &matrix->columns[i], out->data + descriptors + i, scratch);
        else
            encode_one(matrix, matrix->columns[i], out->data + descriptors + i, scratch);
        i += four ? QUAD_COLUMNS : 1;
    }

    /* Noisy low bytes and quiet high ones stay apart, so that zstd codes each in its own way. */
    for (int place = 0; place < PLANES_MOST; place++) {
        buffer_add(out, scratch->planes[place].data, scratch->planes[place].size);
        scratch->planes[place].size = 0;
    }
}

/* What is next to be read, of each part of an encoded matrix. */
struct encoded {
    const uint8_t *descriptors;
    const uint8_t *firsts;
    const uint8_t *planes[PLANES_MOST + 1]; /* and after them, the end */
};

static bool locate(struct encoded *encoded, const uint8_t *at, size_t size,
                   const struct matrix *matrix)
{
    if (size < matrix->column_count)
        return false;

    size_t sizes[PLANES_MOST + 1] = {matrix->column_count};
    for (size_t i = 0; i < matrix->column_count; i++) {
        unsigned planes = at[i] & ~SECOND_ORDER;
        if (planes > matrix->columns[i].width)
            return false;
        sizes[0] += matrix->columns[i].width;
        for (unsigned place = 0; place < planes; place++)
            sizes[place + 1] += matrix->row_count;
    }

    *encoded = (struct encoded){.descriptors = at, .firsts = at + matrix->column_count};
    for (size_t place = 0, used = 0; place <= PLANES_MOST; place++) {
        used += sizes[place];
        if (used > size)
            return false;
        encoded->planes[place] = at + used;
    }
    return true;
}

static const uint8_t *take(const uint8_t **at, size_t size)
{
    *at += size;
    return *at - size;
}

static void decode_one(struct encoded *encoded, const struct matrix *matrix, struct column column,
                       struct planes_scratch *scratch)
{
    size_t count = matrix->row_count;
    uint64_t *values = memset(values_for(matrix, scratch), 0, count * sizeof *values);
    uint8_t descriptor = *encoded->descriptors++;
    uint64_t first = 0;
    memcpy(&first, take(&encoded->firsts, column.width), column.width);

    for (int place = 0; place < (descriptor & PLANE_COUNT_MASK); place++)
        join_plane(values, take(&encoded->planes[place], count), count, place);
    accumulate(values, count, first, descriptor);
    scatter(values, matrix, column);
}

static void decode_four(struct encoded *encoded, const struct matrix *matrix, uint32_t offset)
{
    struct quad quad = {.offset = offset};
    const uint8_t *planes[QUAD_BYTES] = {0};
    memcpy(quad.firsts, take(&encoded->firsts, QUAD_BYTES), QUAD_BYTES);
    for (size_t i = 0; i < QUAD_COLUMNS; i++) {
        uint8_t descriptor = *encoded->descriptors++;
        quad.carries[i] = descriptor & SECOND_ORDER ? UINT32_MAX : 0;
        for (int place = 0; place < (descriptor & PLANE_COUNT_MASK); place++)
            planes[i * QUAD_WIDTH + place] = take(&encoded->planes[place], matrix->row_count);
    }
    quad_decode(&quad, matrix, planes);
}

bool planes_decode(const uint8_t **at, const uint8_t *end, const struct matrix *matrix,
                   struct planes_scratch *scratch)
{
    struct encoded encoded;
    if (matrix->row_count == 0)
        return true;
    if (!locate(&encoded, *at, (size_t)(end - *at), matrix))
        return false;

    for (size_t i = 0; i < matrix->column_count;) {
        bool four = quad_begins_at(matrix, i);
        if (four)
            decode_four(&encoded, matrix, matrix->columns[i].offset);
        else
            decode_one(&encoded, matrix, matrix->columns[i], scratch);
        i += four ? QUAD_COLUMNS : 1;
    }
    *at = encoded.planes[PLANES_MOST];
    return true;
}

void planes_scratch_free(struct planes_scratch *scratch)
{
    buffer_free(&scratch->values);
    for (int place = 0; place < PLANES_MOST; place++)
        buffer_free(&scratch->planes[place]);
}
