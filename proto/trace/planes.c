#include "planes.h"

#include "bundle.h"

/* A column's descriptor byte: how many planes it has, and whether it is differenced twice. A
 * constant column has no planes, only its first value. */
enum {
    PLANE_COUNT_MASK = 0x0f,
    SECOND_ORDER = 0x10,
};

enum {
    SAMPLES = 32,       /* rows that are looked at to choose between the two orders */
    BATCH_COLUMNS = 64, /* that share one pass over the rows */
    PLANE_PADDING = 64, /* room for the last square; and it keeps planes apart in the cache */
};

struct batch {
    struct bundle bundles[BATCH_COLUMNS]; /* only `count` of them are set */
    size_t count;
    struct bundle *open[LANE_KINDS];
};

static void batch_begin(struct batch *batch)
{
    batch->count = 0;
    memset(batch->open, 0, sizeof batch->open);
}

static struct bundle *bundle_for(struct batch *batch, struct column column, bool constant)
{
    enum lanes lanes = column.width == sizeof(uint64_t) ? LANES_OF_8 : LANES_OF_4;
    if (constant)
        lanes = LANES_CONSTANT;

    if (!batch->open[lanes] || !bundle_has_room(batch->open[lanes], column)) {
        batch->open[lanes] = &batch->bundles[batch->count++];
        *batch->open[lanes] = (struct bundle){.lanes = lanes};
    }
    return batch->open[lanes];
}

static void batch_run(struct batch *batch, const struct matrix *matrix,
                      void (*run)(struct bundle *bundle, const struct matrix *matrix, size_t row))
{
    for (size_t row = 0; row < matrix->row_count; row += BUNDLE_BLOCK_ROWS) {
        for (size_t i = 0; i < batch->count; i++)
            run(&batch->bundles[i], matrix, row);
    }
}

/* The same rows, with as many columns from this one on as make a batch. */
static struct matrix batch_of(const struct matrix *matrix, size_t first)
{
    size_t left = matrix->column_count - first;
    return (struct matrix){matrix->data, matrix->starts, matrix->row_count, matrix->columns + first,
                           left < BATCH_COLUMNS ? left : BATCH_COLUMNS};
}

/* How many bits a difference takes once it is zigzagged, and a constant more. */
static inline int cost_of(uint64_t difference, size_t width)
{
    uint64_t top = difference << (64 - 8 * width);
    uint64_t residual = ((top << 1) ^ (0 - (top >> 63))) >> (64 - 8 * width);
    return -__builtin_clzll(width < sizeof residual ? 2 * residual + 1 : residual | 1);
}

static inline int second_order_gain(const struct matrix *matrix, uint32_t offset, size_t width)
{
    const uint8_t *data = matrix->data + offset;
    int gain = 0;
    for (size_t i = 2; i < matrix->row_count; i += matrix->row_count / SAMPLES | 1) {
        uint64_t first = 0;
        uint64_t second = 0;
        uint64_t third = 0;
        memcpy(&first, data + matrix->starts[i - 2], width);
        memcpy(&second, data + matrix->starts[i - 1], width);
        memcpy(&third, data + matrix->starts[i], width);
        gain += cost_of(third - second, width) - cost_of(third - 2 * second + first, width);
    }
    return gain;
}

static bool second_order_is_shorter(const struct matrix *matrix, struct column column)
{
    switch (column.width) {
    case 1:
        return second_order_gain(matrix, column.offset, 1) > 0;
    case 2:
        return second_order_gain(matrix, column.offset, 2) > 0;
    case 4:
        return second_order_gain(matrix, column.offset, 4) > 0;
    default:
        return second_order_gain(matrix, column.offset, 8) > 0;
    }
}

static const uint8_t *first_value(const struct matrix *matrix, struct column column)
{
    return matrix->data + matrix->starts[0] + column.offset;
}

static size_t total_width(const struct matrix *matrix)
{
    size_t width = 0;
    for (size_t i = 0; i < matrix->column_count; i++)
        width += matrix->columns[i].width;
    return width;
}

/* Where a column is being encoded. */
struct lane {
    const struct bundle *bundle;
    size_t place;
    bool second_order;
};

/* Adds the planes that the column needs to those in the scratch, and returns its descriptor. */
static uint8_t keep_planes(struct lane lane, struct column column, size_t row_count,
                           struct planes_scratch *scratch)
{
    uint32_t count = column.width;
    while (count > 0 && lane.bundle->all_bits[lane.place + count - 1] == 0)
        count--;
    for (uint32_t i = 0; i < count; i++)
        buffer_add(&scratch->planes[i], lane.bundle->targets[lane.place + i], row_count);
    return (uint8_t)(count | (lane.second_order ? SECOND_ORDER : 0));
}

static void encode_batch(const struct matrix *matrix, uint8_t *descriptors,
                         struct planes_scratch *scratch)
{
    size_t stride = matrix->row_count + PLANE_PADDING;
    scratch->unsorted.size = 0;
    uint8_t *room = buffer_extend(&scratch->unsorted, total_width(matrix) * stride);

    struct batch batch;
    struct lane lanes[BATCH_COLUMNS];
    size_t count = matrix->column_count;
    batch_begin(&batch);
    for (size_t i = 0; i < count; i++) {
        struct column column = matrix->columns[i];
        bool second_order = second_order_is_shorter(matrix, column);
        struct bundle *bundle = bundle_for(&batch, column, false);
        size_t place =
            bundle_add_to_encode(bundle, column, first_value(matrix, column), second_order);
        for (size_t plane = 0; plane < column.width; plane++, room += stride)
            bundle->targets[place + plane] = room;
        lanes[i] = (struct lane){bundle, place, second_order};
    }

    batch_run(&batch, matrix, bundle_encode);
    for (size_t i = 0; i < count; i++)
        descriptors[i] = keep_planes(lanes[i], matrix->columns[i], matrix->row_count, scratch);
}

void planes_encode(struct buffer *out, const struct matrix *matrix, struct planes_scratch *scratch)
{
    if (matrix->row_count == 0)
        return;

    size_t descriptors = out->size;
    buffer_extend(out, matrix->column_count);
    for (size_t i = 0; i < matrix->column_count; i++)
        buffer_add(out, first_value(matrix, matrix->columns[i]), matrix->columns[i].width);

    for (size_t first = 0; first < matrix->column_count; first += BATCH_COLUMNS) {
        struct matrix batch = batch_of(matrix, first);
        encode_batch(&batch, out->data + descriptors + first, scratch);
    }

    /* Noisy low bytes and quiet high ones stay apart, so that zstd codes each in its own way. */
    for (size_t i = 0; i < PLANES_MOST; i++) {
        buffer_add(out, scratch->planes[i].data, scratch->planes[i].size);
        scratch->planes[i].size = 0;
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

static void decode_batch(struct encoded *encoded, const struct matrix *matrix)
{
    struct batch batch;
    batch_begin(&batch);
    for (size_t i = 0; i < matrix->column_count; i++) {
        struct column column = matrix->columns[i];
        uint8_t descriptor = *encoded->descriptors++;
        size_t planes = descriptor & PLANE_COUNT_MASK;

        struct bundle *bundle = bundle_for(&batch, column, planes == 0);
        size_t place = bundle_add_to_decode(bundle, column, take(&encoded->firsts, column.width),
                                            descriptor & SECOND_ORDER);
        for (size_t plane = 0; plane < planes; plane++)
            bundle->sources[place + plane] = take(&encoded->planes[plane], matrix->row_count);
    }
    batch_run(&batch, matrix, bundle_decode);
}

bool planes_decode(const uint8_t **at, const uint8_t *end, const struct matrix *matrix)
{
    struct encoded encoded;
    if (matrix->row_count == 0)
        return true;
    if (!locate(&encoded, *at, (size_t)(end - *at), matrix))
        return false;

    for (size_t first = 0; first < matrix->column_count; first += BATCH_COLUMNS) {
        struct matrix batch = batch_of(matrix, first);
        decode_batch(&encoded, &batch);
    }
    *at = encoded.planes[PLANES_MOST];
    return true;
}

void planes_scratch_free(struct planes_scratch *scratch)
{
    buffer_free(&scratch->unsorted);
    for (int place = 0; place < PLANES_MOST; place++)
        buffer_free(&scratch->planes[place]);
}
