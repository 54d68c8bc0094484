#include "tracks.h"

#include "core/key.h"

static uint32_t *fresh_numbers(struct buffer *buffer, size_t count)
{
    buffer->size = 0;
    return (uint32_t *)buffer_extend(buffer, count * sizeof(uint32_t));
}

/* Whether every entry has as many rows as the first. With the same keys, they make a grid. */
static bool counts_are_equal(const struct series *series)
{
    const struct series_entry *entries = series_entries(series);
    for (size_t i = 1; i < series_length(series); i++) {
        if (entries[i].count != entries[0].count)
            return false;
    }
    return true;
}

static const uint32_t *order_grid(struct tracks *tracks, const struct series *series,
                                  uint32_t row_size)
{
    uint32_t rows = series_entries(series)[0].count;
    uint32_t entries = (uint32_t)series_length(series);
    uint32_t *starts = fresh_numbers(&tracks->starts, (size_t)rows * entries);
    if (tracks->grid_rows == rows && tracks->grid_entries == entries &&
        tracks->grid_row_size == row_size)
        return starts;

    uint32_t *next = starts;
    for (uint32_t place = 0; place < rows; place++) {
#pragma GCC unroll 4
        for (uint32_t entry = 0; entry < entries; entry++)
            *next++ = (entry * rows + place) * row_size;
    }
    tracks->grid_rows = rows;
    tracks->grid_entries = entries;
    tracks->grid_row_size = row_size;
    return starts;
}

/* A counting sort, once every row has its track, and `ends` each track's length. */
static const uint32_t *order_tracks(struct tracks *tracks, uint32_t track_count, size_t row_count,
                                    uint32_t row_size)
{
    uint32_t *ends = (uint32_t *)tracks->ends.data;
    for (uint32_t track = 0, total = 0; track < track_count; track++) {
        uint32_t length = ends[track];
        ends[track] = total;
        total += length;
    }

    const uint32_t *of_rows = (const uint32_t *)tracks->of_rows.data;
    uint32_t *starts = fresh_numbers(&tracks->starts, row_count);
    tracks->grid_rows = 0;
    for (size_t row = 0; row < row_count; row++)
        starts[ends[of_rows[row]]++] = (uint32_t)row * row_size;
    return starts;
}

const uint32_t *tracks_by_place(struct tracks *tracks, const struct series *series,
                                const struct channel *channel)
{
    if (counts_are_equal(series))
        return order_grid(tracks, series, channel->row_size);

    size_t row_count = series->data.size / channel->row_size;
    uint32_t *of_rows = fresh_numbers(&tracks->of_rows, row_count);
    uint32_t *lengths = fresh_numbers(&tracks->ends, row_count);
    uint32_t track_count = 0;
    uint32_t count_before = 0;
    for (size_t i = 0; i < series_length(series); i++) {
        uint32_t count = series_entries(series)[i].count;
        const uint32_t *before = of_rows - count_before;
        uint32_t place = 0;
        for (; place < count && place < count_before; place++)
            lengths[of_rows[place] = before[place]]++;
        for (; place < count; place++)
            lengths[of_rows[place] = track_count++] = 1;
        of_rows += count;
        count_before = count;
    }
    return order_tracks(tracks, track_count, row_count, channel->row_size);
}

/* Eight bytes of a row, of which some are its whole key. */
struct window {
    uint32_t offset;
    uint64_t mask; /* 0 if there are no such eight */
};

static struct window window_on_key(const struct channel *channel)
{
    if (channel->row_size < sizeof(uint64_t))
        return (struct window){0};

    struct window window = {channel->row_size - sizeof(uint64_t), 0};
    for (uint32_t i = 0; i < channel->key_count; i++) {
        if (channel->fields[channel->keys[i]].offset < window.offset)
            window.offset = channel->fields[channel->keys[i]].offset;
    }

    for (uint32_t i = 0; i < channel->key_count; i++) {
        const struct field *field = &channel->fields[channel->keys[i]];
        if (field->offset - window.offset + field->width > sizeof window.mask)
            return (struct window){0};
        memset((uint8_t *)&window.mask + (field->offset - window.offset), UINT8_MAX, field->width);
    }
    return window;
}

/* As row_order(), but quick to find that two keys are the same, which most are. */
static inline int compare_keys(const struct channel *channel, struct window window,
                               const uint8_t *a, const uint8_t *b)
{
    if (window.mask) {
        uint64_t left;
        uint64_t right;
        memcpy(&left, a + window.offset, sizeof left);
        memcpy(&right, b + window.offset, sizeof right);
        if (((left ^ right) & window.mask) == 0)
            return 0;
    }
    return row_order(channel, a, b);
}

static bool keys_repeat(const struct series *series, const struct channel *channel,
                        struct window window)
{
    size_t row_size = channel->row_size;
    size_t entry_size = series_entries(series)[0].count * row_size;
    const uint8_t *end = series->data.data + series->data.size;
    for (const uint8_t *row = series->data.data + entry_size; row < end; row += row_size) {
        if (compare_keys(channel, window, row - entry_size, row) != 0)
            return false;
    }
    return true;
}

const uint32_t *tracks_by_key(struct tracks *tracks, const struct series *series,
                              const struct channel *channel)
{
    struct window window = window_on_key(channel);
    if (counts_are_equal(series) && keys_repeat(series, channel, window))
        return order_grid(tracks, series, channel->row_size);

    const uint8_t *data = series->data.data;
    size_t row_size = channel->row_size;
    size_t row_count = series->data.size / row_size;
    uint32_t *of_rows = fresh_numbers(&tracks->of_rows, row_count);
    uint32_t *lengths = fresh_numbers(&tracks->ends, row_count);
    uint32_t track_count = 0;

    /* Keys ascend in each entry, so this is a merge of it with the one before. Where they churn, no
     * branch could be foreseen, so each step writes what is right only if the row is passed. */
    struct key_reader keys = key_reader_of(channel);
    for (size_t i = 0, earlier = 0, first = 0; i < series_length(series); i++) {
        size_t row = first;
        size_t end = first + series_entries(series)[i].count;
        while (row < end && earlier < first) {
            int order = keys_order(keys, data + row * row_size, data + earlier * row_size);
            of_rows[row] = order == 0 ? of_rows[earlier] : track_count;
            track_count += order < 0;
            row += order <= 0;
            earlier += order >= 0;
        }
        while (row < end)
            of_rows[row++] = track_count++;
        earlier = first;
        first = end;
    }

    memset(lengths, 0, track_count * sizeof *lengths);
    for (size_t row = 0; row < row_count; row++)
        lengths[of_rows[row]]++;
    return order_tracks(tracks, track_count, row_count, channel->row_size);
}

void tracks_free(struct tracks *tracks)
{
    buffer_free(&tracks->starts);
    buffer_free(&tracks->of_rows);
    buffer_free(&tracks->ends);
    *tracks = (struct tracks){0};
}
