#include "slices.h"

#include <assert.h>

#include "digest.h"

size_t slice_count(uint64_t interval, uint64_t first, uint64_t last)
{
    return interval ? last / interval - first / interval + 1 : 0;
}

void slices_add(struct slices *slices, uint64_t interval, uint64_t first, uint64_t last)
{
    size_t count = slice_count(interval, first, last);
    assert(slices->count + count <= CHUNK_FRAMES);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = i + 1 < count ? (first / interval + 1) * interval - 1 : last;
        slices->items[slices->count++] = (struct slice){first, end, 0};
        first = end + 1;
    }
}

static uint64_t digest_in_frame(const struct channel *channel, const struct field *field,
                                const struct rows *rows, struct buffer *scratch)
{
    if (rows->count == 0)
        return 0;

    scratch->size = 0;
    field_gather(scratch, channel, field, rows);
    return digest_bytes(0, scratch->data, scratch->size);
}

void slices_digest(struct slices *slices, const struct series *series,
                   const struct channel *channel, const struct field *field, struct buffer *scratch)
{
    struct series reader = *series; /* with a place of its own among the entries */
    uint64_t frames[CHUNK_FRAMES];
    uint64_t latest = 0;

    for (struct slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        size_t count = 0;
        for (uint64_t frame = slice->first; frame <= slice->last; frame++) {
            struct rows rows = series_rows(&reader, channel, frame);
            if (rows.fresh || !channel->held || frame == slices->items[0].first)
                latest = digest_in_frame(channel, field, &rows, scratch);
            frames[count++] = latest;
        }
        slice->digest = (uint32_t)digest_bytes(0, frames, count * sizeof *frames);
    }
}
