#include "layout.h"

#include <assert.h>
#include <math.h>

#include "core/types.h"
#include "core/vectors.h"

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
    nan_scan_init(&layout->nan_scan, channel);
}

void layout_free(struct layout *layout)
{
    free(layout->copies);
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

static bool repair_row(const struct layout *layout, const uint8_t *native, uint8_t *row,
                       struct table *table, struct error *error)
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
        else if (!pack_bytes(layout, repair, native, row, table, error))
            return false;
    }
    return true;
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

static void copy_rows(const struct layout *layout, const uint8_t *native, uint32_t count,
                      uint8_t *packed)
{
    size_t row_size = layout->channel->row_size;
    if (layout->copy_count == 1 && layout->copies[0].size == row_size &&
        layout->native_size == row_size) {
        memcpy(packed, native, count * row_size);
        return;
    }

    for (const struct stretch *copy = layout->copies; copy < layout->copies + layout->copy_count;
         copy++)
        copy_column(packed + copy->packed_offset, row_size, native + copy->native_offset,
                    layout->native_size, copy->size, count);
}

bool layout_pack(const struct layout *layout, const void *native, uint32_t count,
                 struct table *table, struct error *error)
{
    if (count == 0)
        return true;

    size_t row_size = layout->channel->row_size;
    size_t blob_size = table->blob.size;
    uint8_t *packed = buffer_extend(&table->data, count * row_size + NAN_SCAN_STEP);
    table->data.size -= NAN_SCAN_STEP;
    memset(packed + count * row_size, 0, NAN_SCAN_STEP);
    copy_rows(layout, native, count, packed);

    bool needs_repair =
        layout->always_repair || nan_scan_finds(&layout->nan_scan, packed, count * row_size);
    for (size_t row = 0; needs_repair && row < count; row++) {
        if (!repair_row(layout, (const uint8_t *)native + row * layout->native_size,
                        packed + row * row_size, table, error)) {
            table->data.size -= count * row_size;
            table->blob.size = blob_size;
            return false;
        }
    }
    table->count += count;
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
            memcpy(to + copy->native_offset, from + copy->packed_offset, copy->size);
        }
        for (size_t i = 0; i < layout->repair_count; i++) {
            if (layout->repairs[i].field->type == RTK_BYTES)
                unpack_bytes(&layout->repairs[i], rows, from, to);
        }
    }
}
