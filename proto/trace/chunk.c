#include "chunk.h"

#include "base.h"
#include "format.h"
#include "pack/pack.h"
#include "pack/unpack.h"
#include "slices.h"

/* Smaller columns are left to the compression of the record around them. Larger ones get their own,
 * so that reading inputs and digests does not mean inflating everything else. */
#define COMPRESS_ALONE_BYTES 1024

/* A smaller base saves too little to be worth a longer seek. */
#define LEAST_BASE_BYTES 1024

/* From this size on, zstd's level 1 does not find a blob's likeness in the one before. */
#define LARGE_BLOB_BYTES 16384

enum {
    LEAST_WINDOW_LOG = 10,
    LONG_MATCH_BYTES = 32,
};

static size_t compress_with_long_matches(ZSTD_CCtx *zstd, uint8_t *out,
                                         const struct buffer *columns, const struct rows *base)
{
    size_t prefix_size = base ? base->blob_size : 0;
    int window_log = LEAST_WINDOW_LOG;
    while ((size_t)1 << window_log < prefix_size + columns->size)
        window_log++;

    ZSTD_CCtx_reset(zstd, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_enableLongDistanceMatching, 1);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_ldmMinMatch, LONG_MATCH_BYTES);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, window_log);
    if (prefix_size > 0)
        ZSTD_CCtx_refPrefix(zstd, base->blob, prefix_size);
    return ZSTD_compress2(zstd, out, columns->size, columns->data, columns->size);
}

static void pack_columns(struct map map, const struct channel *channel, const struct series *series,
                         const struct rows *base, ZSTD_CCtx *zstd, struct chunk_codec *codec)
{
    struct buffer *columns = &codec->columns;
    columns->size = 0;
    columns_encode(columns, series, channel, base, &codec->scratch);

    if (columns->size >= COMPRESS_ALONE_BYTES) {
        /* With no more room than the columns take, it fails unless it gains. */
        codec->compressed.size = 0;
        uint8_t *compressed = buffer_extend(&codec->compressed, columns->size);
        size_t size = series->blob.size >= LARGE_BLOB_BYTES * series_length(series)
                          ? compress_with_long_matches(zstd, compressed, columns, base)
                          : ZSTD_compressCCtx(zstd, compressed, columns->size, columns->data,
                                              columns->size, COMPRESSION_LEVEL);
        if (!ZSTD_isError(size)) {
            map_natural(map, "size", columns->size);
            map_bytes(map, "columns", compressed, size);
            return;
        }
    }
    map_bytes(map, "columns", columns->data, columns->size);
}

/* A chain never leads back past a multiple of CHUNK_FRAMES, so a seek decodes no more frames than
 * one chunk can have. */
static bool may_be_base(uint64_t since, struct chunk_span span)
{
    return since < span.first && since / CHUNK_FRAMES == span.first / CHUNK_FRAMES;
}

static void pack_field_digests(struct map map, const char *key, const struct channel *channel,
                               const struct series *series, struct chunk_codec *codec)
{
    struct buffer *digests = &codec->compressed;
    digests->size = 0;
    for (uint32_t i = 0; i < channel->field_count; i++) {
        uint64_t digest =
            series_field_digest(series, channel, &channel->fields[i], &codec->columns);
        buffer_add(digests, &digest, sizeof digest);
    }
    map_bytes(map, key, digests->data, digests->size);
}

static void pack_slices(struct map map, const struct channel *channel, const struct series *series,
                        struct chunk_span span, uint64_t interval, struct chunk_codec *codec)
{
    struct buffer *digests = &codec->compressed;
    struct slices slices = {0};
    digests->size = 0;
    slices_add(&slices, interval, span.first, span.last);
    for (uint32_t i = 0; i < channel->field_count; i++) {
        slices_digest(&slices, series, channel, &channel->fields[i], &codec->columns);
        for (size_t place = 0; place < slices.count; place++)
            buffer_add(digests, &slices.items[place].digest, sizeof(uint32_t));
    }
    map_bytes(map, "slices", digests->data, digests->size);
}

void chunk_pack(struct buffer *out, const struct header *header, struct chunk_span span,
                const struct series *series, const struct series *window, const uint64_t *since,
                ZSTD_CCtx *zstd, struct chunk_codec *codec)
{
    struct map record = map_begin(out);
    map_text(record, "record", "chunk");
    map_natural(record, "first", span.first);
    map_natural(record, "last", span.last);
    if (span.unfinished)
        map_bool(record, "unfinished", true);
    if (span.window < span.first)
        map_natural(record, "window", span.window);

    map_array(record, "channels", header->schema.count);
    for (uint32_t i = 0; i < header->schema.count; i++) {
        const struct channel *channel = &header->schema.channels[i];
        struct map part = map_begin(out);
        bool stored = header_stores(header, channel);
        struct rows base = table_rows(&series[i].before);
        bool relative = header->chained && series_length(&series[i]) > 0 &&
                        may_be_base(since[i], span) &&
                        table_size(&series[i].before) >= LEAST_BASE_BYTES &&
                        base_is_related(&series[i], channel, &base);
        if (relative || (stored && channel->held && since[i] != NEVER))
            map_natural(part, "since", since[i]);
        if (relative)
            map_bool(part, "relative", true);
        if (!stored && span.window < span.first && series_length(&window[i]) > 0)
            pack_field_digests(part, "window", channel, &window[i], codec);
        if (!stored && header->digest_interval)
            pack_slices(part, channel, &series[i], span, header->digest_interval, codec);
        if (series_length(&series[i]) == 0)
            continue;

        map_natural(part, "digest", series_digest(&series[i]));
        map_natural(part, "rows", series[i].data.size / channel->row_size);
        if (stored) {
            map_natural(part, "entries", series_length(&series[i]));
            pack_columns(part, channel, &series[i], relative ? &base : NULL, zstd, codec);
        } else {
            pack_field_digests(part, "fields", channel, &series[i], codec);
        }
    }
}

bool chunk_unpack_span(struct chunk_span *span, const struct record *record)
{
    span->unfinished = member_is_true(&record->map, "unfinished");
    if (!record_is(record, "chunk") || !member_natural(&record->map, "first", &span->first) ||
        !member_natural(&record->map, "last", &span->last))
        return false;

    span->window = span->first;
    member_natural(&record->map, "window", &span->window);
    return span->window <= span->first && span->first <= span->last &&
           span->last - span->window < CHUNK_FRAMES && span->last <= MAX_FRAME;
}

static msgpack_object_bin member_bytes(const msgpack_object *map, const char *key)
{
    const msgpack_object *bytes = member_of_type(map, key, MSGPACK_OBJECT_BIN);
    return bytes ? bytes->via.bin : (msgpack_object_bin){0};
}

static bool unpack_part(struct chunk_part *part, const struct header *header,
                        const struct channel *channel, const msgpack_object *map, bool has_window)
{
    *part = (struct chunk_part){.since = NEVER};
    part->window_digests = member_bytes(map, has_window ? "window" : "fields");
    if (part->window_digests.size > 0 &&
        part->window_digests.size != channel->field_count * sizeof(uint64_t))
        return false;

    part->slice_digests = member_bytes(map, "slices");
    member_natural(map, "since", &part->since);
    if (!member_natural(map, "digest", &part->digest))
        return true;

    member_natural(map, "rows", &part->rows);
    if (!header_stores(header, channel)) {
        part->field_digests = member_bytes(map, "fields");
        return part->field_digests.size == channel->field_count * sizeof(uint64_t);
    }

    member_natural(map, "entries", &part->entries);
    member_natural(map, "size", &part->inflated_size);
    part->columns = member_bytes(map, "columns");
    part->relative = header->chained && member_is_true(map, "relative");
    return part->entries >= 1 && part->entries <= CHUNK_FRAMES && part->columns.size > 0 &&
           part->inflated_size <= MAX_COLUMNS_BYTES;
}

bool chunk_unpack_parts(struct chunk_part *parts, const struct header *header,
                        const struct record *record)
{
    const struct schema *schema = &header->schema;
    const msgpack_object *list = member_of_type(&record->map, "channels", MSGPACK_OBJECT_ARRAY);
    if (!list || list->via.array.size != schema->count)
        return false;

    bool has_window = member(&record->map, "window") != NULL;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < schema->count; i++) {
        if (!unpack_part(&parts[i], header, &schema->channels[i], &list->via.array.ptr[i],
                         has_window) ||
            parts[i].rows > MAX_CHUNK_BYTES)
            return false;
        bytes += parts[i].rows * schema->channels[i].row_size;
    }
    return bytes <= MAX_CHUNK_BYTES;
}

static uint64_t digest_at(msgpack_object_bin digests, uint32_t field)
{
    uint64_t digest = 0;
    if (digests.size)
        memcpy(&digest, digests.ptr + field * sizeof digest, sizeof digest);
    return digest;
}

uint64_t chunk_field_digest(const struct chunk_part *part, uint32_t field)
{
    return digest_at(part->field_digests, field);
}

uint64_t chunk_window_digest(const struct chunk_part *part, uint32_t field)
{
    return digest_at(part->window_digests, field);
}

bool chunk_decode(struct series *series, const struct channel *channel, struct chunk_span span,
                  const struct chunk_part *part, ZSTD_DCtx *zstd, struct chunk_codec *codec)
{
    series_clear(series);
    if (part->entries == 0)
        return true;

    struct rows base = table_rows(&series->before);
    if (part->relative && (!may_be_base(part->since, span) || base.count == 0))
        return false;

    const uint8_t *data = (const uint8_t *)part->columns.ptr;
    size_t size = part->columns.size;
    if (part->inflated_size) {
        codec->columns.size = 0;
        uint8_t *inflated = buffer_extend(&codec->columns, part->inflated_size);
        if (part->relative && base.blob_size > 0)
            ZSTD_DCtx_refPrefix(zstd, base.blob, base.blob_size);
        if (ZSTD_decompressDCtx(zstd, inflated, part->inflated_size, data, size) !=
            part->inflated_size)
            return false;
        data = inflated;
        size = part->inflated_size;
    }

    size_t limit = part->rows * channel->row_size + (channel->has_bytes ? size : 0);
    return columns_decode(series, channel, part->relative ? &base : NULL, part->entries, data, size,
                          limit, &codec->scratch) &&
           series_entries(series)[0].frame >= span.first &&
           series_entries(series)[part->entries - 1].frame <= span.last &&
           series_digest(series) == part->digest;
}

void chunk_codec_free(struct chunk_codec *codec)
{
    columns_scratch_free(&codec->scratch);
    buffer_free(&codec->columns);
    buffer_free(&codec->compressed);
}
