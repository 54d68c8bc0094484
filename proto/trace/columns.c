/* A series is three matrices and then its blob. The entries come first. The key columns follow,
 * with rows in tracks by their place in a frame; so a reader has the keys by the time that it needs
 * them for the other columns, whose rows are in tracks by key. */
#include "columns.h"

#include "base.h"
#include "core/types.h"

static const struct column entry_columns[] = {
    {offsetof(struct series_entry, frame), sizeof(uint64_t)},
    {offsetof(struct series_entry, count), sizeof(uint32_t)},
    {offsetof(struct series_entry, blob_size), sizeof(uint32_t)},
};

static struct matrix entry_matrix(const struct series *series, struct columns_scratch *scratch)
{
    struct buffer *starts = &scratch->entry_starts;
    size_t count = series_length(series);
    for (size_t i = starts->size / sizeof(uint32_t); i < count; i++)
        buffer_add(starts, &(uint32_t){i * sizeof(struct series_entry)}, sizeof(uint32_t));
    return (struct matrix){series->entries.data, (const uint32_t *)starts->data, count,
                           entry_columns, COUNT_OF(entry_columns)};
}

static bool is_key(const struct channel *channel, const struct field *field)
{
    return channel_is_sorted(channel) && field_is_key(field);
}

static void list_columns(struct buffer *out, const struct channel *channel, bool keys)
{
    out->size = 0;
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        if (is_key(channel, field) != keys)
            continue;

        uint32_t width = type_width(field->type);
        if (width == 0)
            width = field->type == RTK_BYTES ? sizeof(uint32_t) : 1;
        for (uint32_t offset = 0; offset < field_size(field); offset += width)
            buffer_add(out, &(struct column){field->offset + offset, width}, sizeof(struct column));
    }
}

static struct matrix row_matrix(const struct series *series, const struct channel *channel,
                                bool keys, struct columns_scratch *scratch)
{
    size_t count = series->data.size / channel->row_size;
    list_columns(&scratch->columns, channel, keys);
    if (scratch->columns.size == 0 || count == 0)
        return (struct matrix){0};

    const uint32_t *starts = !keys && channel_is_sorted(channel)
                                 ? tracks_by_key(&scratch->tracks, series, channel)
                                 : tracks_by_place(&scratch->tracks, series, channel);
    return (struct matrix){series->data.data, starts, count,
                           (const struct column *)scratch->columns.data,
                           scratch->columns.size / sizeof(struct column)};
}

static struct base base_for(const struct rows *rows, const struct channel *channel, bool keys)
{
    return (struct base){rows, .by_key = !keys && channel_is_sorted(channel)};
}

static void encode_rows(struct buffer *out, const struct series *series,
                        const struct channel *channel, const struct rows *base, bool keys,
                        struct columns_scratch *scratch)
{
    struct matrix matrix = row_matrix(series, channel, keys, scratch);
    if (base && matrix.row_count > 0) {
        matrix.data = scratch->relative.data;
        base_subtract(&matrix, series, channel, base_for(base, channel, keys));
    }
    planes_encode(out, &matrix, &scratch->planes);
}

void columns_encode(struct buffer *out, const struct series *series, const struct channel *channel,
                    const struct rows *base, struct columns_scratch *scratch)
{
    struct matrix matrix = entry_matrix(series, scratch);
    planes_encode(out, &matrix, &scratch->planes);

    scratch->relative.size = 0;
    if (base)
        buffer_add(&scratch->relative, series->data.data, series->data.size);
    encode_rows(out, series, channel, base, true, scratch);
    encode_rows(out, series, channel, base, false, scratch);
    buffer_add(out, series->blob.data, series->blob.size);
}

/* Makes room for the rows that the entries announce, and returns the size of their blob. */
static bool accept_entries(struct series *series, const struct channel *channel, size_t limit,
                           size_t *blob_size)
{
    const struct series_entry *entries = series_entries(series);
    uint64_t data_size = 0;
    *blob_size = 0;
    for (size_t i = 0; i < series_length(series); i++) {
        if (entries[i].count > channel->max_rows || (i && entries[i].frame <= entries[i - 1].frame))
            return false;
        data_size += (uint64_t)entries[i].count * channel->row_size;
        *blob_size += entries[i].blob_size;
        if (data_size + *blob_size > limit)
            return false;
    }
    buffer_extend(&series->data, data_size);
    return true;
}

static bool entries_are_sound(struct series *series, const struct channel *channel)
{
    if (!channel->has_bytes)
        return series->blob.size == 0;

    for (size_t i = 0; i < series_length(series); i++) {
        struct rows rows = series_rows(series, channel, series_entries(series)[i].frame);
        if (!rows_are_sound(channel, &rows))
            return false;
    }
    return true;
}

static bool decode_rows(const uint8_t **at, const uint8_t *end, struct series *series,
                        const struct channel *channel, const struct rows *base, bool keys,
                        struct columns_scratch *scratch)
{
    struct matrix matrix = row_matrix(series, channel, keys, scratch);
    if (!planes_decode(at, end, &matrix))
        return false;
    if (base && matrix.row_count > 0)
        base_add(&matrix, series, channel, base_for(base, channel, keys));
    return true;
}

bool columns_decode(struct series *series, const struct channel *channel, const struct rows *base,
                    size_t entry_count, const uint8_t *data, size_t size, size_t limit,
                    struct columns_scratch *scratch)
{
    const uint8_t *end = data + size;
    series_clear(series);
    buffer_extend(&series->entries, entry_count * sizeof(struct series_entry));

    size_t blob_size;
    struct matrix matrix = entry_matrix(series, scratch);
    if (!planes_decode(&data, end, &matrix) ||
        !accept_entries(series, channel, limit, &blob_size) ||
        !decode_rows(&data, end, series, channel, base, true, scratch) ||
        !decode_rows(&data, end, series, channel, base, false, scratch) ||
        (size_t)(end - data) != blob_size)
        return false;

    buffer_add(&series->blob, data, blob_size);
    return entries_are_sound(series, channel);
}

void columns_scratch_free(struct columns_scratch *scratch)
{
    planes_scratch_free(&scratch->planes);
    buffer_free(&scratch->columns);
    buffer_free(&scratch->entry_starts);
    buffer_free(&scratch->relative);
    tracks_free(&scratch->tracks);
}
