#include "suspects.h"

static void add_chunk(struct slices *slices, const struct cursor *cursor,
                      const struct channel *channel, uint32_t field)
{
    struct chunk_span span = cursor_span(cursor);
    uint64_t interval = cursor_trace(cursor)->header.digest_interval;
    size_t count = slice_count(interval, span.first, span.last);
    const msgpack_object_bin *digests = &cursor_part(cursor, channel)->slice_digests;
    if (digests->size != count * channel->field_count * sizeof(uint32_t))
        return;

    struct slice *added = slices->items + slices->count;
    slices_add(slices, interval, span.first, span.last);
    for (size_t i = 0; i < count; i++)
        memcpy(&added[i].digest, digests->ptr + (field * count + i) * sizeof(uint32_t),
               sizeof(uint32_t));
}

void slices_of_trace(struct slices *slices, const struct cursor *cursor,
                     const struct channel *channel, uint32_t field, uint64_t first)
{
    const struct trace *trace = cursor_trace(cursor);
    uint64_t present = cursor_span(cursor).first;
    slices->count = 0;

    if (first < present && trace->header.digest_interval) {
        struct cursor *earlier = cursor_open(trace);
        for (uint64_t frame = first;
             frame < present && cursor_seek(earlier, frame, &(struct error){0});
             frame = cursor_span(earlier).last + 1) {
            if (cursor_span(earlier).first == frame)
                add_chunk(slices, earlier, channel, field);
        }
        cursor_close(earlier);
    }
    add_chunk(slices, cursor, channel, field);
}

static void add_within(struct suspects *suspects, struct suspect suspect, uint64_t first,
                       uint64_t last)
{
    suspect.first = first;
    suspect.last = last;
    *APPEND(suspects->items, suspects->count) = suspect;
}

void suspects_add(struct suspects *suspects, struct suspect suspect, const struct slices *a,
                  const struct slices *b)
{
    /* Slices that the two have cut differently say nothing, so the difference may begin in one. */
    uint64_t doubt = suspect.first;
    bool found = false;
    const struct slice *twin = b->items;
    for (const struct slice *slice = a->items; slice < a->items + a->count; slice++) {
        while (twin < b->items + b->count && twin->first < slice->first)
            twin++;
        if (twin == b->items + b->count || twin->first != slice->first || twin->last != slice->last)
            continue;

        if (twin->digest != slice->digest) {
            add_within(suspects, suspect, found ? slice->first : doubt, slice->last);
            found = true;
        } else if (slice->first == doubt) {
            doubt = slice->last + 1;
        }
    }
    if (!found)
        add_within(suspects, suspect, doubt <= suspect.last ? doubt : suspect.first, suspect.last);
}

static int by_frame_and_field(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->last != b->last)
        return a->last < b->last ? -1 : 1;
    return (a->field > b->field) - (a->field < b->field);
}

void suspects_sort(struct suspects *suspects)
{
    if (suspects->count > 0)
        qsort(suspects->items, suspects->count, sizeof *suspects->items, by_frame_and_field);
}
