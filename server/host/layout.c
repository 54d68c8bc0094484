#include "layout.h"

#include <assert.h>
#include <math.h>

#include "core/types.h"
#include "core/vectors.h"

enum {
    MOVE_BYTES = 16,
    LONGEST_MOVED = 128,
    FEW_ROWS = 3, /* are copied row by row; more, column by column */
};

_Static_assert(MOVE_BYTES <= NAN_SCAN_STEP, "the last move has room");

static bool joins(const struct stretch *last, const struct stretch *next)
{
    return last->native_offset + last->size == next->native_offset &&
           last->packed_offset + last->size == next->packed_offset;
}

static void add_copy(struct layout *layout, struct stretch next)
{
    struct stretch *last = layout->copy_count ? &layout->copies[layout->copy_count - 1] : NULL;
    if (last && joins(last, &next))
        last->size += next.size;
    else
        *APPEND(layout->copies, layout->copy_count) = next;
}

static void add_repair(struct layout *layout, struct stretch next)
{
    struct stretch *last = layout->repair_count ? &layout->repairs[layout->repair_count - 1] : NULL;
    if (last && type_width(next.field->type) && last->field->type == next.field->type &&
        joins(last, &next))
        last->size += next.size;
    else
        *APPEND(layout->repairs, layout->repair_count) = next;
}

/* A move may run past its stretch in the packed row, where later ones put that right. It may not
 * run past the game's row, so the last stretches of that are left to be copied exactly. */
static void plan_moves(struct layout *layout)
{
    for (size_t i = 0; i < layout->copy_count; i++) {
        struct stretch copy = layout->copies[i];
        uint32_t covered = (copy.size + MOVE_BYTES - 1) / MOVE_BYTES * MOVE_BYTES;
        if (copy.size > LONGEST_MOVED || copy.native_offset + covered > layout->native_size) {
            *APPEND(layout->exact_copies, layout->exact_count) = copy;
            continue;
        }
        for (uint32_t at = 0; at < copy.size; at += MOVE_BYTES)
            *APPEND(layout->moves, layout->move_count) =
                (struct move){copy.native_offset + at, copy.packed_offset + at};
    }
}

void layout_init(struct layout *layout, const struct channel *channel, const rtk_channel *declared)
{
    assert(channel->field_count == declared->field_count);
    *layout = (struct layout){.channel = channel, .native_size = declared->row_size};
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const struct field *field = &channel->fields[i];
        struct stretch next = {declared->fields[i].offset, field->offset, field_size(field), field};
        if (field->type != RTK_BYTES)
            add_copy(layout, next);
        if (!type_is_integer(field->type))
            add_repair(layout, next);
        layout->always_repair |= type_width(field->type) == 0;
    }
    layout->is_packed = layout->copy_count == 1 && layout->copies[0].size == channel->row_size &&
                        layout->native_size == channel->row_size;
    plan_moves(layout);
    nan_scan_init(&layout->nan_scan, channel);
}

void layout_free(struct layout *layout)
{
    free(layout->copies);
    free(layout->moves);
    free(layout->exact_copies);
    free(layout->repairs);
    nan_scan_free(&layout->nan_scan);
}

/* NaNs are found by their bits: the game may have changed how floats compare. */
static void repair_floats(uint8_t *at, size_t size)
{
    for (const uint8_t *end = at + size; at < end; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, at, sizeof bits);
        if (bits << 1 > UINT32_C(0xff000000))
            memcpy(at, &(float){NAN}, sizeof(float));
    }
}

static void repair_doubles(uint8_t *at, size_t size)
{
    for (const uint8_t *end = at + size; at < end; at += sizeof(double)) {
        uint64_t bits;
        memcpy(&bits, at, sizeof bits);
        if (bits << 1 > UINT64_C(0xffe0000000000000))
            memcpy(at, &(double){NAN}, sizeof(double));
    }
}

static void repair_bools(uint8_t *at, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[i] = at[i] != 0;
}

static void repair_text(uint8_t *at, size_t size)
{
    size_t length = strnlen((const char *)at, size);
    memset(at + length, 0, size - length);
}

static bool pack_bytes(const struct layout *layout, const struct stretch *stretch,
                       const uint8_t *native, uint8_t *row, struct table *table,
                       struct error *error)
{
    const struct field *field = stretch->field;
    rtk_bytes bytes;
    memcpy(&bytes, native + stretch->native_offset, sizeof bytes);

    if (bytes.size && !bytes.data)
        return fail(error, "%s.%s has a size but no data", layout->channel->name, field->name);
    if (field->max > 0 && bytes.size > field->max)
        return fail(error, "%s.%s has %u bytes, but its max is %.0f", layout->channel->name,
                    field->name, bytes.size, field->max);
    if (table->blob.size + bytes.size > MAX_FRAME_BYTES)
        return refuse_frame_size(layout->channel, error);

    table_put_bytes(table, field, row, bytes.data, bytes.size);
    return true;
}

static bool pack_all_bytes(const struct layout *layout, const uint8_t *native, uint8_t *row,
                           struct table *table, struct error *error)
{
    for (size_t i = 0; layout->channel->has_bytes && i < layout->repair_count; i++) {
        if (layout->repairs[i].field->type == RTK_BYTES &&
            !pack_bytes(layout, &layout->repairs[i], native, row, table, error))
            return false;
    }
    return true;
}

static void repair_values(const struct layout *layout, uint8_t *row)
{
    for (size_t i = 0; i < layout->repair_count; i++) {
        const struct stretch *repair = &layout->repairs[i];
        uint8_t *at = row + repair->packed_offset;
        enum rtk_type type = repair->field->type;
        if (type == RTK_F32)
            repair_floats(at, repair->size);
        else if (type == RTK_BOOL)
            repair_bools(at, repair->size);
        else if (type == RTK_F64)
            repair_doubles(at, repair->size);
        else if (type == RTK_TEXT)
            repair_text(at, repair->size);
    }
}

static inline void copy_column_by(uint8_t *to, size_t to_stride, const uint8_t *from,
                                  size_t from_stride, size_t size, uint32_t count, size_t move)
{
    if (size == move) {
#pragma GCC unroll 4
        for (; count > 0; count--, to += to_stride, from += from_stride)
            memcpy(to, from, move);
        return;
    }

#pragma GCC unroll 2
    for (; count > 0; count--, to += to_stride, from += from_stride)
        copy_ends(to, from, size, move);
}

static void copy_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                        size_t size, uint32_t count)
{
    if (size > 128) {
        for (; count > 0; count--, to += to_stride, from += from_stride)
            memcpy(to, from, size);
    } else if (size > 64) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 64);
    } else if (size > 32) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 32);
    } else if (size >= 16) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 16);
    } else if (size >= 8) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 8);
    } else if (size >= 4) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 4);
    } else if (size >= 2) {
        copy_column_by(to, to_stride, from, from_stride, size, count, 2);
    } else {
        copy_column_by(to, to_stride, from, from_stride, size, count, 1);
    }
}

static inline void copy_exactly(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size >= 8 && size <= 16)
        copy_ends(to, from, size, 8);
    else if (size > 16 && size <= 32)
        copy_ends(to, from, size, 16);
    else if (size >= 4 && size < 8)
        copy_ends(to, from, size, 4);
    else if (size == 1)
        *to = *from;
    else
        memcpy(to, from, size);
}

static inline void copy_row(const struct layout *layout, const uint8_t *native, uint8_t *packed)
{
    const struct move *move = layout->moves;
#pragma GCC unroll 2
    for (size_t left = layout->move_count; left > 0; left--, move++)
        memcpy(packed + move->packed_offset, native + move->native_offset, MOVE_BYTES);

    const struct stretch *copy = layout->exact_copies;
    for (size_t left = layout->exact_count; left > 0; left--, copy++)
        copy_exactly(packed + copy->packed_offset, native + copy->native_offset, copy->size);
}

__attribute__((noinline)) static void copy_rows(const struct layout *layout, const uint8_t *native,
                                                uint32_t count, uint8_t *packed)
{
    size_t row_size = layout->channel->row_size;
    if (layout->is_packed) {
        memcpy(packed, native, count * row_size);
    } else if (count <= FEW_ROWS) {
        for (; count > 0; count--, native += layout->native_size, packed += row_size)
            copy_row(layout, native, packed);
    } else {
        for (size_t i = 0; i < layout->copy_count; i++)
            copy_column(packed + layout->copies[i].packed_offset, row_size,
                        native + layout->copies[i].native_offset, layout->native_size,
                        layout->copies[i].size, count);
    }
}

void layout_add(const struct layout *layout, const void *native, uint32_t count,
                struct table *table)
{
    size_t size = (size_t)count * layout->channel->row_size;
    uint8_t *packed = buffer_extend(&table->data, size + NAN_SCAN_STEP);
    table->data.size -= NAN_SCAN_STEP;
    table->count += count;
    if (count == 1)
        copy_row(layout, native, packed);
    else
        copy_rows(layout, native, count, packed);
}

static bool finds_suspects(const struct layout *layout, struct table *table, size_t start)
{
    memset(table->data.data + table->data.size, 0, NAN_SCAN_STEP);
    return nan_scan_finds(&layout->nan_scan, table->data.data + start, table->data.size - start);
}

void layout_repair(const struct layout *layout, struct table *table)
{
    size_t row_size = layout->channel->row_size;
    if (!finds_suspects(layout, table, 0))
        return;
    for (size_t at = 0; at < table->data.size; at += row_size)
        repair_values(layout, table->data.data + at);
}

bool layout_pack(const struct layout *layout, const void *native, uint32_t count,
                 struct table *table, struct error *error)
{
    if (count == 0)
        return true;

    size_t start = table->data.size;
    size_t blob_size = table->blob.size;
    layout_add(layout, native, count, table);

    bool needs_repair = layout->always_repair || finds_suspects(layout, table, start);
    for (size_t row = 0; needs_repair && row < count; row++) {
        uint8_t *packed = table->data.data + start + row * layout->channel->row_size;
        repair_values(layout, packed);
        if (!pack_all_bytes(layout, (const uint8_t *)native + row * layout->native_size, packed,
                            table, error)) {
            table->data.size = start;
            table->blob.size = blob_size;
            table->count -= count;
            return false;
        }
    }
    return true;
}

static void unpack_bytes(const struct stretch *stretch, const struct rows *rows,
                         const uint8_t *packed, uint8_t *native)
{
    /* Member by member, so that the struct's own padding stays zero. */
    struct blob_slot slot = row_slot(stretch->field, packed);
    const void *data = slot.size ? rows->blob + slot.offset : NULL;
    native += stretch->native_offset;
    memcpy(native + offsetof(rtk_bytes, data), &data, sizeof data);
    memcpy(native + offsetof(rtk_bytes, size), &slot.size, sizeof slot.size);
}

void layout_unpack(const struct layout *layout, const struct rows *rows, struct buffer *native)
{
    /* A game that reads the first row without looking at the count finds zeros. */
    size_t size = (size_t)(rows->count ? rows->count : 1) * layout->native_size;
    native->size = 0;
    uint8_t *to = memset(buffer_extend(native, size), 0, size);

    for (uint32_t row = 0; row < rows->count; row++, to += layout->native_size) {
        const uint8_t *from = rows_at(layout->channel, rows, row);
        for (size_t i = 0; i < layout->copy_count; i++) {
            const struct stretch *copy = &layout->copies[i];
            copy_exactly(to + copy->native_offset, from + copy->packed_offset, copy->size);
        }
        for (size_t i = 0; i < layout->repair_count; i++) {
            if (layout->repairs[i].field->type == RTK_BYTES)
                unpack_bytes(&layout->repairs[i], rows, from, to);
        }
    }
}
