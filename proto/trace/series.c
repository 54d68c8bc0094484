#include "series.h"

#include "digest.h"

/* The rows of the entry that ends at these offsets. */
static struct rows rows_before(const struct series *series, const struct channel *channel,
                               const struct series_entry *entry, size_t data_end, size_t blob_end)
{
    struct rows rows = {.count = entry->count, .blob_size = entry->blob_size};
    if (rows.count)
        rows.data = series->data.data + data_end - rows_size(channel, &rows);
    if (rows.blob_size)
        rows.blob = series->blob.data + blob_end - rows.blob_size;
    return rows;
}

static struct rows series_latest(const struct series *series, const struct channel *channel)
{
    size_t length = series_length(series);
    if (length == 0)
        return table_rows(&series->before);
    return rows_before(series, channel, &series_entries(series)[length - 1], series->data.size,
                       series->blob.size);
}

void series_add_fresh(struct series *series, const struct channel *channel, uint64_t frame,
                      const struct rows *rows)
{
    if (channel->held) {
        struct rows latest = series_latest(series, channel);
        if (rows_equal(channel, rows, &latest))
            return;
    } else if (rows->count == 0) {
        return;
    }

    struct series_entry entry = {frame, rows->count, rows->blob_size};
    buffer_add(&series->entries, &entry, sizeof entry);
    buffer_add(&series->data, rows->data, rows_size(channel, rows));
    buffer_add(&series->blob, rows->blob, rows->blob_size);
}

static void rewind_series(struct series *series)
{
    series->passed = 0;
    series->data_passed = 0;
    series->blob_passed = 0;
}

void series_look(struct series *series, const struct channel *channel, uint64_t frame,
                 struct rows *rows)
{
    const struct series_entry *entries = series_entries(series);
    if (series->passed > 0 && entries[series->passed - 1].frame > frame)
        rewind_series(series);

    size_t passed = series->passed;
    for (; passed < series_length(series) && entries[passed].frame <= frame; passed++) {
        series->data_passed += (size_t)entries[passed].count * channel->row_size;
        series->blob_passed += entries[passed].blob_size;
    }
    series->passed = passed;

    const struct series_entry *last = passed ? &entries[passed - 1] : NULL;
    bool fresh = last && last->frame == frame;
    if (!fresh && !channel->held)
        *rows = (struct rows){0};
    else if (last)
        *rows = rows_before(series, channel, last, series->data_passed, series->blob_passed);
    else
        *rows = table_rows(&series->before);
    rows->fresh = fresh;
}

void series_append(struct series *series, const struct series *later)
{
    buffer_add(&series->entries, later->entries.data, later->entries.size);
    buffer_add(&series->data, later->data.data, later->data.size);
    buffer_add(&series->blob, later->blob.data, later->blob.size);
}

void series_clear(struct series *series)
{
    series->entries.size = 0;
    series->data.size = 0;
    series->blob.size = 0;
    rewind_series(series);
}

void series_keep_latest(struct series *series, const struct channel *channel)
{
    if (series_length(series) > 0) {
        struct rows latest = series_latest(series, channel);
        table_set(&series->before, channel, &latest);
    }
    series_clear(series);
}

void series_go_on(struct series *series, const struct channel *channel)
{
    if (channel->held)
        series_keep_latest(series, channel);
    else
        series_clear(series);
}

void series_free(struct series *series)
{
    buffer_free(&series->entries);
    buffer_free(&series->data);
    buffer_free(&series->blob);
    table_free(&series->before);
    rewind_series(series);
}

void series_free_all(struct series *series, size_t count)
{
    for (size_t i = 0; series && i < count; i++)
        series_free(&series[i]);
    free(series);
}

uint64_t series_digest(const struct series *series)
{
    if (series_length(series) == 0)
        return 0;

    uint64_t digest = digest_bytes(0, series->entries.data, series->entries.size);
    digest = digest_bytes(digest, series->data.data, series->data.size);
    return digest_bytes(digest, series->blob.data, series->blob.size);
}

void field_gather(struct buffer *out, const struct channel *channel, const struct field *field,
                  const struct rows *rows)
{
    buffer_add(out, &rows->count, sizeof rows->count);
    if (field->type == RTK_BYTES) {
        for (uint32_t row = 0; row < rows->count; row++) {
            struct blob_slot slot = row_slot(field, rows_at(channel, rows, row));
            buffer_add(out, &slot.size, sizeof slot.size);
            if (slot.size)
                buffer_add(out, rows->blob + slot.offset, slot.size);
        }
        return;
    }

    size_t size = field_size(field);
    uint8_t *to = buffer_extend(out, rows->count * size);
    for (uint32_t row = 0; row < rows->count; row++, to += size) {
        const uint8_t *from = rows_at(channel, rows, row) + field->offset;
        if (size == sizeof(uint32_t))
            memcpy(to, from, sizeof(uint32_t)); /* by far the most common, and one instruction */
        else
            memcpy(to, from, size);
    }
}

uint64_t series_field_digest(const struct series *series, const struct channel *channel,
                             const struct field *field, struct buffer *scratch)
{
    if (series_length(series) == 0)
        return 0;

    /* The values in force go first, to be compared with but not covered. */
    struct rows before = table_rows(&series->before);
    scratch->size = 0;
    field_gather(scratch, channel, field, &before);
    size_t start = scratch->size;
    size_t previous = 0;

    size_t data_end = 0;
    size_t blob_end = 0;
    for (size_t i = 0; i < series_length(series); i++) {
        const struct series_entry *entry = &series_entries(series)[i];
        data_end += (size_t)entry->count * channel->row_size;
        blob_end += entry->blob_size;
        struct rows rows = rows_before(series, channel, entry, data_end, blob_end);

        size_t previous_end = scratch->size;
        buffer_add(scratch, &entry->frame, sizeof entry->frame);
        size_t values = scratch->size;
        field_gather(scratch, channel, field, &rows);

        /* A change in another field of a held channel is none of this one's business. */
        size_t size = scratch->size - values;
        if (channel->held && size == previous_end - previous &&
            memcmp(scratch->data + previous, scratch->data + values, size) == 0)
            scratch->size = previous_end;
        else
            previous = values;
    }
    return scratch->size > start ? digest_bytes(0, scratch->data + start, scratch->size - start)
                                 : 0;
}
