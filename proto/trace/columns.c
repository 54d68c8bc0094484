/* A series is three matrices and then its blob. The entries come first. The key columns follow,
 * with rows grouped by their place in a frame; so a reader has the keys by the time that it needs
 * them for the other columns, whose rows are grouped by key. Such a group is a track. */
#include "columns.h"

#include "core/key.h"

static const struct column entry_columns[] = {
    {offsetof(struct series_entry, frame), sizeof(uint64_t)},
    {offsetof(struct series_entry, count), sizeof(uint32_t)},
    {offsetof(struct series_entry, blob_size), sizeof(uint32_t)},
};

static uint32_t *fresh_numbers(struct buffer *buffer, size_t count)
{
    buffer->size = 0;
    return (uint32_t *)buffer_extend(buffer, count * sizeof(uint32_t));
}

static struct matrix entry_matrix(const struct series *series, struct columns_scratch *scratch)
{
    size_t count = series_length(series);
    uint32_t *starts = fresh_numbers(&scratch->starts, count);
    for (size_t i = 0; i < count; i++)
        starts[i] = (uint32_t)(i * sizeof(struct series_entry));
    return (struct matrix){series->entries.data, starts, count, entry_columns,
                           COUNT_OF(entry_columns)};
}

static bool is_key(const struct channel *channel, const struct field *field)
{
    return channel_is_sorted(channel) && (field->role == RTK_KEY || field->role == RTK_AHEAD);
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

/* Whether every entry has the same rows, by count and if asked by key: the usual case by far. */
static bool is_regular(const struct series *series, const struct channel *channel, bool by_key)
{
    const struct series_entry *entries = series_entries(series);
    for (size_t i = 1; i < series_length(series); i++) {
        if (entries[i].count != entries[0].count)
            return false;
    }

    size_t entry_size = (size_t)entries[0].count * channel->row_size;
    for (uint32_t part = 0; by_key && part < channel->key_count; part++) {
        const struct field *field = &channel->fields[channel->keys[part]];
        const uint8_t *data = series->data.data;
        for (size_t at = entry_size + field->offset; at < series->data.size;
             at += channel->row_size) {
            if (load_integer(field->type, data + at) !=
                load_integer(field->type, data + at - entry_size))
                return false;
        }
    }
    return true;
}

static void order_regularly(uint32_t *starts, const struct series *series,
                            const struct channel *channel)
{
    uint32_t count = series_entries(series)[0].count;
    uint32_t length = (uint32_t)series_length(series);
    uint32_t row_size = channel->row_size;
    for (uint32_t place = 0; place < count; place++) {
        for (uint32_t entry = 0; entry < length; entry++)
            *starts++ = (entry * count + place) * row_size;
    }
}

/* Gives each row the track of its like in the entry before, or a new one. Returns their number. */
static uint32_t assign_tracks(uint32_t *tracks, const struct series *series,
                              const struct channel *channel, bool by_key)
{
    const uint8_t *data = series->data.data;
    size_t row_size = channel->row_size;
    uint32_t track_count = 0;
    size_t previous = 0;
    size_t first = 0;

    for (size_t i = 0; i < series_length(series); i++) {
        size_t end = first + series_entries(series)[i].count;
        for (size_t row = first; row < end; row++) {
            int order = 0;
            while (by_key && previous < first &&
                   (order = row_order(channel, data + previous * row_size, data + row * row_size)) <
                       0)
                previous++;
            tracks[row] = previous < first && order == 0 ? tracks[previous++] : track_count++;
        }
        previous = first;
        first = end;
    }
    return track_count;
}

/* A counting sort. */
static void order_by_track(uint32_t *starts, const struct series *series,
                           const struct channel *channel, bool by_key,
                           struct columns_scratch *scratch)
{
    size_t count = series->data.size / channel->row_size;
    uint32_t *tracks = fresh_numbers(&scratch->tracks, count);
    uint32_t track_count = assign_tracks(tracks, series, channel, by_key);

    uint32_t *next = fresh_numbers(&scratch->track_ends, track_count + 1);
    memset(next, 0, scratch->track_ends.size);
    for (size_t row = 0; row < count; row++)
        next[tracks[row] + 1]++;
    for (uint32_t track = 0; track < track_count; track++)
        next[track + 1] += next[track];
    for (size_t row = 0; row < count; row++)
        starts[next[tracks[row]]++] = (uint32_t)(row * channel->row_size);
}

static struct matrix row_matrix(const struct series *series, const struct channel *channel,
                                bool keys, struct columns_scratch *scratch)
{
    size_t count = series->data.size / channel->row_size;
    list_columns(&scratch->columns, channel, keys);
    if (scratch->columns.size == 0 || count == 0)
        return (struct matrix){0};

    bool by_key = !keys && channel_is_sorted(channel);
    uint32_t *starts = fresh_numbers(&scratch->starts, count);
    if (is_regular(series, channel, by_key))
        order_regularly(starts, series, channel);
    else
        order_by_track(starts, series, channel, by_key, scratch);

    return (struct matrix){series->data.data, starts, count,
                           (const struct column *)scratch->columns.data,
                           scratch->columns.size / sizeof(struct column)};
}

void columns_encode(struct buffer *out, const struct series *series, const struct channel *channel,
                    struct columns_scratch *scratch)
{
    struct matrix matrix = entry_matrix(series, scratch);
    planes_encode(out, &matrix, &scratch->planes);
    matrix = row_matrix(series, channel, true, scratch);
    planes_encode(out, &matrix, &scratch->planes);
    matrix = row_matrix(series, channel, false, scratch);
    planes_encode(out, &matrix, &scratch->planes);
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

bool columns_decode(struct series *series, const struct channel *channel, size_t entry_count,
                    const uint8_t *data, size_t size, size_t limit, struct columns_scratch *scratch)
{
    const uint8_t *end = data + size;
    series_clear(series);
    buffer_extend(&series->entries, entry_count * sizeof(struct series_entry));

    size_t blob_size;
    struct matrix matrix = entry_matrix(series, scratch);
    if (!planes_decode(&data, end, &matrix, &scratch->planes) ||
        !accept_entries(series, channel, limit, &blob_size))
        return false;

    matrix = row_matrix(series, channel, true, scratch);
    if (!planes_decode(&data, end, &matrix, &scratch->planes))
        return false;

    matrix = row_matrix(series, channel, false, scratch);
    if (!planes_decode(&data, end, &matrix, &scratch->planes) || (size_t)(end - data) != blob_size)
        return false;

    buffer_add(&series->blob, data, blob_size);
    return entries_are_sound(series, channel);
}

void columns_scratch_free(struct columns_scratch *scratch)
{
    planes_scratch_free(&scratch->planes);
    buffer_free(&scratch->columns);
    buffer_free(&scratch->tracks);
    buffer_free(&scratch->track_ends);
    buffer_free(&scratch->starts);
}
