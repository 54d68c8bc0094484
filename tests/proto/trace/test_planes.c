#include <retick/random.h>

#include "core/memory.h"
#include "test.h"
#include "trace/planes.h"

enum {
    MOST_COLUMNS = 150, /* more than two batches */
    MOST_ROWS = 300,    /* more than two blocks */
    UNTOUCHED = 0xa5,
};

struct sample {
    struct column columns[MOST_COLUMNS];
    uint32_t starts[MOST_ROWS];
    struct matrix matrix;
    size_t size;
};

/* Runs of one width, some with a gap before them. Returns the size of a row. */
static uint32_t choose_columns(struct sample *sample, rtk_random *random)
{
    uint32_t offset = 0;
    uint32_t width = 4;
    for (size_t i = 0; i < sample->matrix.column_count; i++) {
        if (rtk_random_below(random, 4) == 0) {
            width = 1u << rtk_random_below(random, 4);
            offset += rtk_random_below(random, 2);
        }
        sample->columns[i] = (struct column){offset, width};
        offset += width;
    }
    return offset;
}

/* A constant, a ramp or a curve, with any amount of noise. */
static void fill_column(const struct matrix *matrix, struct column column, rtk_random *random)
{
    uint64_t value = rtk_random_bits(random) * UINT64_C(0x100000001);
    uint64_t step = rtk_random_below(random, 2) ? 0 : value >> rtk_random_below(random, 64);
    uint32_t noise_bits = rtk_random_below(random, 2) ? 0 : rtk_random_below(random, 33);
    for (size_t row = 0; row < matrix->row_count; row++) {
        memcpy(matrix->data + matrix->starts[row] + column.offset, &value, column.width);
        step -= (uint64_t)rtk_random_bits(random) >> (32 - noise_bits);
        value += step;
    }
}

static void make_sample(struct sample *sample, uint64_t seed)
{
    rtk_random random = rtk_random_seed(seed, 0);
    struct matrix *matrix = &sample->matrix;
    *matrix = (struct matrix){
        .starts = sample->starts,
        .row_count = 1 + rtk_random_below(&random, MOST_ROWS),
        .columns = sample->columns,
        .column_count = 1 + rtk_random_below(&random, seed % 2 ? 8 : MOST_COLUMNS),
    };

    uint32_t row_size = choose_columns(sample, &random);
    for (size_t row = 0; row < matrix->row_count; row++)
        sample->starts[row] = (matrix->row_count - 1 - row) * row_size;
    sample->size = matrix->row_count * row_size;
    matrix->data = memset(allocate(sample->size, 1), UNTOUCHED, sample->size);
    for (size_t i = 0; i < matrix->column_count; i++)
        fill_column(matrix, sample->columns[i], &random);
}

/* Where a plane of a column is, by the words of docs/trace-format.md. */
static const uint8_t *find_plane(const uint8_t *encoded, const struct matrix *matrix, size_t column,
                                 int plane)
{
    const uint8_t *at = encoded + matrix->column_count;
    for (size_t i = 0; i < matrix->column_count; i++) {
        int planes = encoded[i] % 16;
        int before = (planes < plane ? planes : plane) + (i < column && planes > plane);
        at += matrix->columns[i].width + before * matrix->row_count;
    }
    return at;
}

static void decode_slowly(const uint8_t *encoded, const struct matrix *matrix)
{
    const uint8_t *first = encoded + matrix->column_count;
    for (size_t i = 0; i < matrix->column_count; first += matrix->columns[i++].width) {
        const uint8_t *planes[PLANES_MOST] = {0};
        for (int plane = 0; plane < encoded[i] % 16; plane++)
            planes[plane] = find_plane(encoded, matrix, i, plane);

        struct column column = matrix->columns[i];
        uint64_t value = 0;
        uint64_t step = 0;
        memcpy(&value, first, column.width);
        for (size_t row = 0; row < matrix->row_count; row++) {
            uint64_t residual = 0;
            for (int plane = 0; plane < PLANES_MOST && planes[plane]; plane++)
                residual |= (uint64_t)planes[plane][row] << 8 * plane;
            step = ((residual >> 1) ^ -(residual & 1)) + (encoded[i] >= 16 ? step : 0);
            value += step;
            memcpy(matrix->data + matrix->starts[row] + column.offset, &value, column.width);
        }
    }
}

TEST(any_columns_come_back_by_the_documented_method_and_by_ours)
{
    struct planes_scratch scratch = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct sample sample;
        struct buffer encoded = {0};
        make_sample(&sample, seed);
        planes_encode(&encoded, &sample.matrix, &scratch);

        struct matrix copy = sample.matrix;
        copy.data = memset(allocate(sample.size, 1), UNTOUCHED, sample.size);
        decode_slowly(encoded.data, &copy);
        EXPECT(memcmp(copy.data, sample.matrix.data, sample.size) == 0, "seed %d", (int)seed);

        const uint8_t *at = encoded.data;
        const uint8_t *end = encoded.data + encoded.size;
        memset(copy.data, UNTOUCHED, sample.size);
        ck_assert(!planes_decode(&at, end - 1, &copy));
        ck_assert(planes_decode(&at, end, &copy) && at == end);
        EXPECT(memcmp(copy.data, sample.matrix.data, sample.size) == 0, "seed %d", (int)seed);

        free(copy.data);
        free(sample.matrix.data);
        buffer_free(&encoded);
    }
    planes_scratch_free(&scratch);
}

TEST(a_column_takes_no_more_planes_than_its_smallest_differences_need)
{
    struct row {
        uint32_t constant;
        uint32_t square;
        uint16_t falling;
        uint16_t unused;
    } rows[200];
    uint32_t starts[COUNT_OF(rows)];
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = (struct row){7, 50 * i * i, (uint16_t)(100 - i / 2 * 3), 0};
        starts[i] = i * sizeof *rows;
    }

    const struct column columns[] = {{0, 4}, {4, 4}, {8, 2}};
    struct planes_scratch scratch = {0};
    struct buffer encoded = {0};
    planes_encode(&encoded, &(struct matrix){(uint8_t *)rows, starts, COUNT_OF(rows), columns, 3},
                  &scratch);
    ck_assert_mem_eq(encoded.data, "\x00\x11\x01", 3);
    ck_assert_uint_eq(encoded.size, 3 + 10 + 2 * COUNT_OF(rows));

    buffer_free(&encoded);
    planes_scratch_free(&scratch);
}
