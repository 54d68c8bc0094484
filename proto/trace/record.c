#include "record.h"

#include <errno.h>
#include <inttypes.h>

#include "files/read_at.h"
#include "format.h"
#include "pack/unpack.h"

enum {
    FIRST_BLOCK = 4096, /* most records of a lean trace are smaller */
    OUTPUT_STEP = 64 * 1024,
    LARGEST_BLOCK = 2 << 20,
};

static bool damaged(uint64_t offset, const char *cause, struct error *error)
{
    return fail_as(error, VERDICT_DAMAGED, "the record at byte %" PRIu64 " is damaged (%s)", offset,
                   cause);
}

static bool next_block(struct record *record, int file, size_t size, ZSTD_inBuffer *in,
                       struct error *error)
{
    record->block.size = 0;
    int64_t got = read_at(file, record->end, buffer_extend(&record->block, size), size);
    if (got < 0)
        return fail(error, "%s", strerror(errno));
    if (got == 0)
        return fail_as(error, VERDICT_TRUNCATED, "is cut off at byte %" PRIu64, record->end);

    *in = (ZSTD_inBuffer){record->block.data, (size_t)got, 0};
    return true;
}

/* zstd saves two copies if it is given a whole frame, and room for all of it, at once. But the size
 * that a frame declares may be a lie, so past a point the content grows only as it really comes. */
static bool decompress(struct record *record, int file, uint64_t offset, size_t first_block,
                       struct error *error)
{
    ZSTD_DCtx_reset(record->zstd, ZSTD_reset_session_only);
    struct buffer *content = &record->content;
    content->size = 0;
    record->end = offset;

    ZSTD_inBuffer in;
    if (!next_block(record, file, first_block, &in, error))
        return false;
    unsigned long long declared = ZSTD_getFrameContentSize(in.src, in.size);
    if (declared <= LARGEST_BLOCK)
        buffer_reserve(content, declared);

    bool output_waits = false;
    for (size_t wanted = FIRST_BLOCK; wanted != 0;) {
        size_t size = wanted > ZSTD_DStreamInSize() ? ZSTD_DStreamInSize() : wanted;
        if (in.pos == in.size && !output_waits && !next_block(record, file, size, &in, error))
            return false;

        buffer_reserve_within(content, OUTPUT_STEP, MAX_RECORD_BYTES);
        ZSTD_outBuffer out = {content->data, content->capacity, content->size};
        size_t before = in.pos;
        wanted = ZSTD_decompressStream(record->zstd, &out, &in);
        if (ZSTD_isError(wanted))
            return damaged(offset, ZSTD_getErrorName(wanted), error);
        if (out.pos > MAX_RECORD_BYTES)
            return damaged(offset, "it is larger than any record can be", error);

        record->end += in.pos - before;
        content->size = out.pos;
        output_waits = out.pos == out.size;
    }
    return true;
}

bool record_read(struct record *record, int file, uint64_t offset, struct error *error)
{
    return record_read_before(record, file, offset, offset + FIRST_BLOCK, error);
}

bool record_read_before(struct record *record, int file, uint64_t offset, uint64_t end,
                        struct error *error)
{
    if (!record->zstd)
        record->zstd = ZSTD_createDCtx();
    if (!record->zone)
        record->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!record->zstd || !record->zone)
        return fail(error, "out of memory");

    record->map = (msgpack_object){.type = MSGPACK_OBJECT_NIL};
    size_t first_block = end > offset && end - offset <= LARGEST_BLOCK ? end - offset : FIRST_BLOCK;
    if (!decompress(record, file, offset, first_block, error))
        return false;
    if (record->content.size == 0)
        return true;

    size_t length;
    struct unpack_limits limits = {MAX_RECORD_BYTES, MAX_RECORD_ITEMS};
    msgpack_zone_clear(record->zone);
    if (unpack_measure(record->content.data, record->content.size, limits, &length) !=
            MEASURE_WHOLE ||
        length != record->content.size ||
        !unpack_measured(record->content.data, length, record->zone, &record->map))
        return damaged(offset, "it is not one msgpack value within the limits", error);
    return true;
}

bool record_is(const struct record *record, const char *kind)
{
    return object_is_text(member(&record->map, "record"), kind);
}

void record_free(struct record *record)
{
    ZSTD_freeDCtx(record->zstd);
    msgpack_zone_free(record->zone);
    buffer_free(&record->content);
    buffer_free(&record->block);
    *record = (struct record){0};
}
