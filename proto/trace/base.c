#include "base.h"

#include "core/key.h"
#include "core/vectors.h"

/* Rows are taken column by column, as many as stay in the first cache meanwhile. */
#define BLOCK_BYTES 8192

#define SAMPLES 16

/* Columns of one width that lie side by side. */
struct array {
    uint32_t offset;
    uint32_t width;
    uint32_t count;
};

/* Rows of the matrix that lie together, as their rows of the base do. */
struct run {
    uint8_t *rows;
    const uint8_t *bases;
    size_t size;
    size_t row_size;
};

SPECIALIZED void shift_column(struct run run, uint32_t offset, size_t width, bool adds)
{
#pragma GCC unroll 4
    for (size_t at = offset; at < run.size; at += run.row_size) {
        uint64_t value = 0;
        uint64_t shift = 0;
        memcpy(&value, run.rows + at, width);
        memcpy(&shift, run.bases + at, width);
        value = adds ? value + shift : value - shift;
        memcpy(run.rows + at, &value, width);
    }
}

/* The inner loop takes the longer way: down the rows, or along each. */
SPECIALIZED void shift_columns(struct run run, uint32_t offset, size_t count, size_t width,
                               bool adds)
{
    if (count * run.row_size <= run.size) {
        for (size_t i = 0; i < count; i++)
            shift_column(run, offset + i * width, width, adds);
        return;
    }
    for (size_t at = offset; at < run.size; at += run.row_size)
        shift_column((struct run){run.rows + at, run.bases + at, count * width, width}, 0, width,
                     adds);
}

SPECIALIZED void shift_run(struct run run, const struct buffer *arrays, bool adds)
{
    const struct array *end = (const struct array *)(arrays->data + arrays->size);
    for (const struct array *array = (const struct array *)arrays->data; array < end; array++) {
        if (array->width == 1)
            shift_columns(run, array->offset, array->count, 1, adds);
        else if (array->width == 2)
            shift_columns(run, array->offset, array->count, 2, adds);
        else if (array->width == 4)
            shift_columns(run, array->offset, array->count, 4, adds);
        else
            shift_columns(run, array->offset, array->count, 8, adds);
    }
}

static void list_arrays(struct buffer *arrays, const struct matrix *matrix)
{
    struct array *last = NULL;
    for (size_t i = 0; i < matrix->column_count; i++) {
        struct column column = matrix->columns[i];
        if (!last || column.width != last->width ||
            column.offset != last->offset + last->count * last->width) {
            last = (struct array *)buffer_extend(arrays, sizeof *last);
            *last = (struct array){column.offset, column.width, 0};
        }
        last->count++;
    }
}

SPECIALIZED void shift_rows(const struct matrix *matrix, const struct series *series,
                            const struct channel *channel, struct base base, bool adds)
{
    struct buffer arrays = {0};
    list_arrays(&arrays, matrix);

    struct key_reader keys = key_reader_of(channel);
    const uint8_t *data = series->data.data;
    size_t row_size = channel->row_size;
    const uint8_t *base_end = base.rows->data + rows_size(channel, base.rows);
    for (size_t i = 0, end = 0; i < series_length(series); i++) {
        size_t at = end;
        end += series_entries(series)[i].count * row_size;

        /* Keys ascend on both sides, so this is a merge. */
        for (const uint8_t *other = base.rows->data; at < end && other < base_end;) {
            struct run run = {matrix->data + at, other, 0, row_size};
            int order = 0;
            for (; at < end && other < base_end && run.size < BLOCK_BYTES; run.size += row_size) {
                if (base.by_key && (order = keys_order(keys, data + at, other)) != 0)
                    break;
                at += row_size;
                other += row_size;
            }
            if (run.size > 0)
                shift_run(run, &arrays, adds);
            at += order < 0 ? row_size : 0;
            other += order > 0 ? row_size : 0;
        }
    }
    buffer_free(&arrays);
}

bool base_is_related(const struct series *series, const struct channel *channel,
                     const struct rows *base)
{
    struct rows first = {.data = series->data.data, .count = series_entries(series)[0].count};
    if (!channel_is_sorted(channel))
        return true;

    for (uint32_t row = 0; row < base->count; row += base->count / SAMPLES + 1) {
        struct key key = row_key(channel, base, row);
        if (rows_find(channel, &first, &key) >= 0)
            return true;
    }
    return false;
}

void base_subtract(const struct matrix *matrix, const struct series *series,
                   const struct channel *channel, struct base base)
{
    shift_rows(matrix, series, channel, base, false);
}

void base_add(const struct matrix *matrix, const struct series *series,
              const struct channel *channel, struct base base)
{
    shift_rows(matrix, series, channel, base, true);
}
