#include "cursor.h"

#include <inttypes.h>

#include "format.h"

struct chunk {
    bool loaded;
    struct record record;
    struct chunk_span span;
    struct chunk_part *parts;
};

struct decoded {
    struct series series;
    bool ready;            /* for the present chunk */
    bool wanted;           /* at any time so far */
    uint64_t before_frame; /* the entry that series.before comes from, or NEVER */
};

struct cursor {
    const struct trace *trace;
    struct chunk chunk;
    struct chunk earlier; /* one that a part points back to */
    struct chunk_codec codec;
    struct decoded *channels;
    struct rows *frame_rows;
};

struct cursor *cursor_open(const struct trace *trace)
{
    uint32_t count = trace->header.schema.count;
    struct cursor *cursor = allocate(1, sizeof *cursor);
    cursor->trace = trace;
    cursor->chunk.parts = allocate(count, sizeof(struct chunk_part));
    cursor->earlier.parts = allocate(count, sizeof(struct chunk_part));
    cursor->channels = allocate(count, sizeof *cursor->channels);
    cursor->frame_rows = allocate(count, sizeof *cursor->frame_rows);
    for (uint32_t i = 0; i < count; i++)
        cursor->channels[i].before_frame = NEVER;
    return cursor;
}

void cursor_close(struct cursor *cursor)
{
    if (!cursor)
        return;

    for (uint32_t i = 0; i < cursor->trace->header.schema.count; i++)
        series_free(&cursor->channels[i].series);
    record_free(&cursor->chunk.record);
    record_free(&cursor->earlier.record);
    chunk_codec_free(&cursor->codec);
    free(cursor->chunk.parts);
    free(cursor->earlier.parts);
    free(cursor->channels);
    free(cursor->frame_rows);
    free(cursor);
}

const struct trace *cursor_trace(const struct cursor *cursor)
{
    return cursor->trace;
}

static bool holds(const struct chunk *chunk, uint64_t frame)
{
    return chunk->loaded && frame >= chunk->span.first && frame <= chunk->span.last;
}

static bool load(struct chunk *chunk, const struct trace *trace, uint64_t frame,
                 struct error *error)
{
    chunk->loaded = false;
    if (frame > trace->last_frame)
        return fail(error, "there is no frame %" PRIu64 ": the last is %" PRIu64, frame,
                    trace->last_frame);

    const struct places *chunks = &trace->index.chunks;
    const struct place *place = places_find(chunks, frame);
    bool is_last = place == &chunks->items[chunks->count - 1];
    uint64_t last = is_last ? trace->last_frame : place[1].number - 1;

    uint64_t next_offset = is_last ? trace->size : place[1].offset;
    bool read = record_read_before(&chunk->record, trace->file, place->offset, next_offset, error);
    chunk->loaded = read && chunk_unpack_span(&chunk->span, &chunk->record) &&
                    chunk->span.first == place->number && chunk->span.last == last &&
                    chunk_unpack_parts(chunk->parts, &trace->header, &chunk->record);
    if (chunk->loaded)
        return true;
    if (!read && error->verdict == VERDICT_ERROR)
        return false;
    return fail_as(error, VERDICT_DAMAGED,
                   "frames %" PRIu64 " to %" PRIu64 " are damaged, in the record at byte %" PRIu64,
                   place->number, last, place->offset);
}

/* Makes the last of the entries that were decoded the channel's `before`. */
static void keep_latest(struct decoded *decoded, const struct channel *channel)
{
    decoded->before_frame =
        series_entries(&decoded->series)[series_length(&decoded->series) - 1].frame;
    series_keep_latest(&decoded->series, channel);
}

/* Going forward, the latest rows are at hand, and the next chunk may point back to them. */
static void leave_chunk(struct cursor *cursor)
{
    const struct header *header = &cursor->trace->header;
    for (uint32_t i = 0; i < header->schema.count; i++) {
        const struct channel *channel = &header->schema.channels[i];
        struct decoded *decoded = &cursor->channels[i];
        if (decoded->ready && series_length(&decoded->series) > 0 &&
            (channel->held || header->chained))
            keep_latest(decoded, channel);
        decoded->ready = false;
    }
}

bool cursor_seek(struct cursor *cursor, uint64_t frame, struct error *error)
{
    if (holds(&cursor->chunk, frame))
        return true;
    leave_chunk(cursor);
    return load(&cursor->chunk, cursor->trace, frame, error);
}

struct chunk_span cursor_span(const struct cursor *cursor)
{
    return cursor->chunk.span;
}

const struct chunk_part *cursor_part(const struct cursor *cursor, const struct channel *channel)
{
    return &cursor->chunk.parts[channel->index];
}

static bool decode(struct cursor *cursor, struct chunk *chunk, const struct channel *channel,
                   struct error *error)
{
    if (chunk_decode(&cursor->channels[channel->index].series, channel, chunk->span,
                     &chunk->parts[channel->index], chunk->record.zstd, &cursor->codec))
        return true;
    return fail_as(error, VERDICT_DAMAGED, "%s is damaged in frames %" PRIu64 " to %" PRIu64,
                   channel->name, chunk->span.first, chunk->span.last);
}

static bool refuse_since(const struct cursor *cursor, const struct channel *channel,
                         struct error *error)
{
    return fail_as(error, VERDICT_DAMAGED, "%s is damaged at frame %" PRIu64, channel->name,
                   cursor->chunk.span.first);
}

static bool load_earlier(struct cursor *cursor, uint64_t frame, struct error *error)
{
    return holds(&cursor->earlier, frame) || load(&cursor->earlier, cursor->trace, frame, error);
}

/* Whether the channel has entries in the earlier chunk, and all that it takes to decode them. */
static bool can_take_earlier(const struct cursor *cursor, const struct channel *channel)
{
    const struct chunk_part *part = &cursor->earlier.parts[channel->index];
    return part->entries > 0 &&
           (!part->relative || part->since == cursor->channels[channel->index].before_frame);
}

static bool take_earlier(struct cursor *cursor, const struct channel *channel, struct error *error)
{
    if (!decode(cursor, &cursor->earlier, channel, error))
        return false;
    keep_latest(&cursor->channels[channel->index], channel);
    return true;
}

/* Whether the present chunk will lead a channel back over the earlier one too. */
static bool is_also_behind(const struct cursor *cursor, const struct channel *channel)
{
    const struct decoded *decoded = &cursor->channels[channel->index];
    const struct chunk_part *part = cursor_part(cursor, channel);
    uint64_t first = cursor->earlier.span.first;
    return decoded->wanted && !decoded->ready && part->relative &&
           part->since / CHUNK_FRAMES == first / CHUNK_FRAMES &&
           (decoded->before_frame < first || decoded->before_frame > part->since);
}

/* Decodes the chunks of a chain that lie before a frame. Other channels that will need them come
 * along, so that each chunk is read once. */
static bool follow_chain(struct cursor *cursor, const struct channel *channel, uint64_t end,
                         struct error *error)
{
    const struct schema *schema = &cursor->trace->header.schema;
    uint64_t frame = end - end % CHUNK_FRAMES;
    uint64_t known = cursor->channels[channel->index].before_frame;
    if (known >= frame && known < end)
        frame = known;

    for (; frame < end; frame = cursor->earlier.span.last + 1) {
        if (!load_earlier(cursor, frame, error))
            return false;
        for (const struct channel *each = schema->channels; each < schema->channels + schema->count;
             each++) {
            bool needs =
                each->index == channel->index ? frame != known : is_also_behind(cursor, each);
            if (needs && can_take_earlier(cursor, each) && !take_earlier(cursor, each, error))
                return false;
        }
    }
    return true;
}

/* Gets the rows that the present chunk's part points back to. */
static bool recall_rows(struct cursor *cursor, const struct channel *channel, struct error *error)
{
    struct decoded *decoded = &cursor->channels[channel->index];
    uint64_t since = cursor_part(cursor, channel)->since;
    if (since == NEVER) {
        decoded->before_frame = NEVER;
        table_clear(&decoded->series.before);
    }
    if (since == decoded->before_frame)
        return true;
    if (since >= cursor->chunk.span.first)
        return refuse_since(cursor, channel, error);

    if (!load_earlier(cursor, since, error))
        return false;
    if (!can_take_earlier(cursor, channel) &&
        !(follow_chain(cursor, channel, cursor->earlier.span.first, error) &&
          load_earlier(cursor, since, error)))
        return false;
    if (can_take_earlier(cursor, channel) && !take_earlier(cursor, channel, error))
        return false;
    return decoded->before_frame == since || refuse_since(cursor, channel, error);
}

static bool make_ready(struct cursor *cursor, const struct channel *channel, struct error *error)
{
    struct decoded *decoded = &cursor->channels[channel->index];
    bool points_back = channel->held || cursor_part(cursor, channel)->relative;
    decoded->wanted = true;
    decoded->ready = (!points_back || recall_rows(cursor, channel, error)) &&
                     decode(cursor, &cursor->chunk, channel, error);
    return decoded->ready;
}

static inline bool look(struct cursor *cursor, uint64_t frame, const struct channel *channel,
                        struct rows *rows, struct error *error)
{
    struct decoded *decoded = &cursor->channels[channel->index];
    if (!decoded->ready && !make_ready(cursor, channel, error))
        return false;

    if (channel->held || series_length(&decoded->series) > 0)
        series_look(&decoded->series, channel, frame, rows);
    else
        *rows = (struct rows){0};
    return true;
}

bool cursor_rows(struct cursor *cursor, uint64_t frame, const struct channel *channel,
                 struct rows *rows, struct error *error)
{
    return (holds(&cursor->chunk, frame) || cursor_seek(cursor, frame, error)) &&
           look(cursor, frame, channel, rows, error);
}

uint64_t cursor_idle_until(const struct cursor *cursor, const struct channel *channel)
{
    const struct series *series = &cursor->channels[channel->index].series;
    return series->passed < series_length(series) ? series_entries(series)[series->passed].frame
                                                  : cursor->chunk.span.last + 1;
}

bool cursor_frame(struct cursor *cursor, uint64_t number, struct frame *frame, struct error *error)
{
    const struct schema *schema = &cursor->trace->header.schema;
    if (!holds(&cursor->chunk, number)) {
        for (uint32_t i = 0; i < schema->count; i++)
            cursor->channels[i].wanted = true;
        if (!cursor_seek(cursor, number, error))
            return false;
    }

    for (uint32_t i = 0; i < schema->count; i++) {
        if (!look(cursor, number, &schema->channels[i], &cursor->frame_rows[i], error))
            return false;
    }
    *frame = (struct frame){number, cursor->frame_rows};
    return true;
}
