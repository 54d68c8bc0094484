/* Sixteen rows of sixteen bytes make a square. Turned about its diagonal, each of its lines is
 * sixteen bytes of one plane. */
#include "quad.h"

#define SIDE QUAD_BYTES

typedef uint8_t bytes __attribute__((vector_size(SIDE)));
typedef uint32_t words __attribute__((vector_size(SIDE)));

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bytes){__VA_ARGS__})
#endif

bool quad_begins_at(const struct matrix *matrix, size_t column)
{
    if (matrix->column_count - column < QUAD_COLUMNS)
        return false;

    const struct column *columns = &matrix->columns[column];
    for (uint32_t i = 0; i < QUAD_COLUMNS; i++) {
        if (columns[i].width != QUAD_WIDTH ||
            columns[i].offset != columns[0].offset + i * QUAD_WIDTH)
            return false;
    }
    return true;
}

static inline void riffle(bytes *restrict out, const bytes *restrict in)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < SIDE / 2; i++) {
        bytes a = in[i];
        bytes b = in[i + SIDE / 2];
        out[2 * i] = SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        out[2 * i + 1] =
            SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
}

/* Each riffle rotates the 8 bits of a byte's place by one, so four swap its line and its column. */
static inline void transpose(bytes square[SIDE])
{
    bytes other[SIDE];
    riffle(other, square);
    riffle(square, other);
    riffle(other, square);
    riffle(square, other);
}

static inline words load_words(const void *at)
{
    words loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

static size_t rows_from(const struct matrix *matrix, size_t first)
{
    return matrix->row_count - first < SIDE ? matrix->row_count - first : SIDE;
}

void quad_encode(struct quad *quad, const struct matrix *matrix, uint8_t *const planes[QUAD_BYTES])
{
    const uint8_t *data = matrix->data + quad->offset;
    words previous = load_words(quad->firsts);
    words carries = load_words(quad->carries);
    words expected_step = {0};
    words all_bits = {0};
    bytes square[SIDE] = {{0}};

    for (size_t first = 0; first < matrix->row_count; first += SIDE) {
        const uint32_t *starts = matrix->starts + first;
        for (size_t i = 0, count = rows_from(matrix, first); i < count; i++) {
            words value = load_words(data + starts[i]);
            words step = value - previous;
            words difference = step - expected_step;
            words residual = (difference << 1) ^ -(difference >> 31);
            previous = value;
            expected_step = step & carries;
            all_bits |= residual;
            square[i] = (bytes)residual;
        }

        transpose(square);
#pragma GCC unroll 16
        for (size_t i = 0; i < SIDE; i++)
            memcpy(planes[i] + first, &square[i], SIDE);
    }
    memcpy(quad->all_bits, &all_bits, sizeof all_bits);
}

static inline void load_square(bytes square[SIDE], const uint8_t *const planes[QUAD_BYTES],
                               size_t first, size_t count)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < SIDE; i++) {
        square[i] = (bytes){0};
        if (planes[i])
            memcpy(&square[i], planes[i] + first, count);
    }
}

void quad_decode(const struct quad *quad, const struct matrix *matrix,
                 const uint8_t *const planes[QUAD_BYTES])
{
    uint8_t *data = matrix->data + quad->offset;
    words value = load_words(quad->firsts);
    words carries = load_words(quad->carries);
    words step = {0};
    bytes square[SIDE];

    for (size_t first = 0; first < matrix->row_count; first += SIDE) {
        size_t count = rows_from(matrix, first);
        if (count == SIDE)
            load_square(square, planes, first, SIDE);
        else
            load_square(square, planes, first, count);
        transpose(square);

        const uint32_t *starts = matrix->starts + first;
        for (size_t i = 0; i < count; i++) {
            words residual = (words)square[i];
            step = (step & carries) + ((residual >> 1) ^ -(residual & 1));
            value += step;
            memcpy(data + starts[i], &value, sizeof value);
        }
    }
}
