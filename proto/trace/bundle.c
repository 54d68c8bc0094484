/* Sixteen rows of sixteen bytes make a square. Turned about its diagonal, each of its lines is
 * sixteen bytes of one plane. */
#include "bundle.h"

#include <string.h>

#include "core/vectors.h"

#define SIDE BUNDLE_BYTES

typedef uint8_t bytes __attribute__((vector_size(SIDE)));
typedef uint32_t fours __attribute__((vector_size(SIDE)));
typedef uint64_t eights __attribute__((vector_size(SIDE)));

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bytes){__VA_ARGS__})
#endif

static size_t lane_width(const struct bundle *bundle, struct column column)
{
    return bundle->lanes == LANES_OF_4 ? sizeof(uint32_t) : column.width;
}

bool bundle_has_room(const struct bundle *bundle, struct column column)
{
    return bundle->used + lane_width(bundle, column) <= BUNDLE_BYTES;
}

static void add_piece(struct bundle *bundle, struct piece piece)
{
    for (; bundle->piece_count > 0; bundle->piece_count--) {
        struct piece last = bundle->pieces[bundle->piece_count - 1];
        if (last.size != piece.size || last.offset + last.size != piece.offset ||
            last.place + last.size != piece.place)
            break;
        piece = (struct piece){last.offset, last.place, 2 * last.size};
    }
    bundle->pieces[bundle->piece_count++] = piece;
}

static size_t add_lane(struct bundle *bundle, struct column column, size_t place,
                       const uint8_t *first, bool second_order)
{
    size_t width = lane_width(bundle, column);
    add_piece(bundle, (struct piece){column.offset, (uint8_t)place, (uint8_t)column.width});
    memcpy(bundle->value + place, first, column.width);
    memset(bundle->carry + bundle->used, second_order ? UINT8_MAX : 0, width);
    bundle->used += width;
    return place;
}

/* A narrow column lies at the top of its lane, so that its sign is the lane's. */
size_t bundle_add_to_encode(struct bundle *bundle, struct column column, const uint8_t *first,
                            bool second_order)
{
    size_t place = bundle->used + lane_width(bundle, column) - column.width;
    return add_lane(bundle, column, place, first, second_order);
}

/* Here it lies at the bottom, where a residual has its sign. */
size_t bundle_add_to_decode(struct bundle *bundle, struct column column, const uint8_t *first,
                            bool second_order)
{
    return add_lane(bundle, column, bundle->used, first, second_order);
}

static inline bytes load(const void *at)
{
    bytes loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

static inline void store(void *at, bytes stored)
{
    memcpy(at, &stored, sizeof stored);
}

SPECIALIZED bytes add(bytes a, bytes b, enum lanes lanes)
{
    return lanes == LANES_OF_4 ? (bytes)((fours)a + (fours)b) : (bytes)((eights)a + (eights)b);
}

SPECIALIZED bytes subtract(bytes a, bytes b, enum lanes lanes)
{
    return lanes == LANES_OF_4 ? (bytes)((fours)a - (fours)b) : (bytes)((eights)a - (eights)b);
}

SPECIALIZED bytes zigzag(bytes a, enum lanes lanes)
{
    return lanes == LANES_OF_4 ? (bytes)(((fours)a << 1) ^ -((fours)a >> 31))
                               : (bytes)(((eights)a << 1) ^ -((eights)a >> 63));
}

SPECIALIZED bytes unzigzag(bytes a, enum lanes lanes)
{
    return lanes == LANES_OF_4 ? (bytes)(((fours)a >> 1) ^ -((fours)a & 1))
                               : (bytes)(((eights)a >> 1) ^ -((eights)a & 1));
}

SPECIALIZED void riffle(bytes *restrict out, const bytes *restrict in)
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
SPECIALIZED void transpose(bytes square[SIDE])
{
    bytes other[SIDE];
    riffle(other, square);
    riffle(square, other);
    riffle(other, square);
    riffle(square, other);
}

/* Rows of a matrix, and the same in lanes. */
struct block {
    uint8_t *data;
    const uint32_t *starts;
    size_t count;
    uint8_t *lanes;
    size_t stride; /* from one row's lanes to the next's */
};

static struct block block_at(const struct matrix *matrix, size_t first_row, bytes *lanes)
{
    size_t left = matrix->row_count - first_row;
    return (struct block){matrix->data, matrix->starts + first_row,
                          left < BUNDLE_BLOCK_ROWS ? left : BUNDLE_BLOCK_ROWS, (uint8_t *)lanes,
                          sizeof *lanes};
}

SPECIALIZED void move_piece(struct block block, struct piece piece, size_t size, bool to_lanes)
{
    uint8_t *rows = block.data + piece.offset;
    uint8_t *lane = block.lanes + piece.place;
#pragma GCC unroll 4
    for (size_t i = 0; i < block.count; i++, lane += block.stride) {
        if (to_lanes)
            memcpy(lane, rows + block.starts[i], size);
        else
            memcpy(rows + block.starts[i], lane, size);
    }
}

SPECIALIZED void move_pieces(const struct bundle *bundle, struct block block, bool to_lanes)
{
    for (uint32_t i = 0; i < bundle->piece_count; i++) {
        struct piece piece = bundle->pieces[i];
        if (piece.size == 16)
            move_piece(block, piece, 16, to_lanes);
        else if (piece.size == 8)
            move_piece(block, piece, 8, to_lanes);
        else if (piece.size == 4)
            move_piece(block, piece, 4, to_lanes);
        else if (piece.size == 2)
            move_piece(block, piece, 2, to_lanes);
        else
            move_piece(block, piece, 1, to_lanes);
    }
}

/* Turns values into residuals. */
SPECIALIZED void difference(struct bundle *bundle, bytes *rows, size_t count, enum lanes lanes)
{
    bytes previous = load(bundle->value);
    bytes expected_step = load(bundle->step);
    bytes carry = load(bundle->carry);
    bytes all_bits = load(bundle->all_bits);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        bytes step = subtract(rows[i], previous, lanes);
        previous = rows[i];
        rows[i] = zigzag(subtract(step, expected_step, lanes), lanes);
        expected_step = step & carry;
        all_bits |= rows[i];
    }
    store(bundle->value, previous);
    store(bundle->step, expected_step);
    store(bundle->all_bits, all_bits);
}

ALSO_FOR_AVX2 static void encode_planes(struct bundle *bundle, size_t first_row, bytes *rows,
                                        size_t count)
{
    if (bundle->lanes == LANES_OF_4)
        difference(bundle, rows, count, LANES_OF_4);
    else
        difference(bundle, rows, count, LANES_OF_8);

    uint8_t unwanted[BUNDLE_BLOCK_ROWS];
    uint8_t *targets[SIDE];
    for (size_t i = 0; i < SIDE; i++)
        targets[i] = bundle->targets[i] ? bundle->targets[i] + first_row : unwanted;

    for (size_t first = 0; first < count; first += SIDE) {
        bytes square[SIDE];
#pragma GCC unroll 16
        for (size_t i = 0; i < SIDE; i++)
            square[i] = rows[first + i];
        transpose(square);

#pragma GCC unroll 16
        for (size_t i = 0; i < SIDE; i++)
            store(targets[i] + first, square[i]);
    }
}

void bundle_encode(struct bundle *bundle, const struct matrix *matrix, size_t first_row)
{
    bytes rows[BUNDLE_BLOCK_ROWS];
    struct block block = block_at(matrix, first_row, rows);
    if (bundle->pieces[0].size < SIDE || block.count % SIDE != 0)
        memset(rows, 0, (block.count + SIDE - 1) / SIDE * SIDE * sizeof *rows);
    move_pieces(bundle, block, true);
    encode_planes(bundle, first_row, rows, block.count);
}

/* Turns planes into values. It fills whole squares, so the planes go on to the end of the last. */
SPECIALIZED void accumulate(struct bundle *bundle, const uint8_t *const sources[SIDE], bytes *rows,
                            size_t count, enum lanes lanes)
{
    bytes value = load(bundle->value);
    bytes step = load(bundle->step);
    bytes carry = load(bundle->carry);
    for (size_t first = 0; first < count; first += SIDE) {
        bytes square[SIDE];
#pragma GCC unroll 16
        for (size_t i = 0; i < SIDE; i++)
            square[i] = load(sources[i] + first);
        transpose(square);

#pragma GCC unroll 16
        for (size_t i = 0; i < SIDE; i++) {
            step = add(step & carry, unzigzag(square[i], lanes), lanes);
            rows[first + i] = value = add(value, step, lanes);
        }
    }
    store(bundle->value, value);
    store(bundle->step, step);
}

ALSO_FOR_AVX2 static void decode_planes(struct bundle *bundle, size_t first_row, bytes *rows,
                                        size_t count)
{
    static const uint8_t zeros[BUNDLE_BLOCK_ROWS];
    uint8_t padded[SIDE][BUNDLE_BLOCK_ROWS + SIDE];
    const uint8_t *sources[SIDE];
    for (size_t i = 0; i < SIDE; i++)
        sources[i] = bundle->sources[i] ? bundle->sources[i] + first_row : zeros;

    for (size_t i = 0; count % SIDE != 0 && i < SIDE; i++) {
        if (bundle->sources[i]) {
            store(padded[i] + count, (bytes){0});
            sources[i] = memcpy(padded[i], sources[i], count);
        }
    }

    if (bundle->lanes == LANES_OF_4)
        accumulate(bundle, sources, rows, count, LANES_OF_4);
    else
        accumulate(bundle, sources, rows, count, LANES_OF_8);
}

void bundle_decode(struct bundle *bundle, const struct matrix *matrix, size_t first_row)
{
    bytes rows[BUNDLE_BLOCK_ROWS];
    struct block block = block_at(matrix, first_row, rows);
    if (bundle->lanes == LANES_CONSTANT) {
        rows[0] = load(bundle->value);
        block.stride = 0;
    } else {
        decode_planes(bundle, first_row, rows, block.count);
    }
    move_pieces(bundle, block, false);
}
