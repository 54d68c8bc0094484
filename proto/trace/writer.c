#include "writer.h"

#include <assert.h>

#include "chunk.h"
#include "cursor.h"
#include "files/identify.h"
#include "files/read_at.h"
#include "files/staged_file.h"
#include "format.h"
#include "index.h"
#include "pack/pack.h"

/* A large chunk is mostly columns that are compressed already. This level hardly tries again. */
enum {
    LARGE_CHUNK_BYTES = 16 * 1024,
    PASSING_LEVEL = -8,
};

/* Each column of a chunk has a cost of its own. So where rows are very long, a chunk is let grow
 * until it has so many of each, within a limit. */
enum {
    ROWS_TO_REPAY_A_COLUMN = 64,
    LARGEST_FULL_BYTES = 16 << 20,
};

struct writer {
    struct staged_file file;
    struct header header;
    struct index index;
    uint64_t size;
    bool ended;
    bool broken;
    struct error breakage;

    /* The open chunk, with an item for each channel. */
    uint64_t first_frame;
    uint64_t next_frame;
    size_t bytes;
    size_t full_bytes;
    struct series *series;
    uint64_t *since;

    /* Of a lean trace: the frames since the last chunk that was full. Digests over these are the
     * same however the clock has cut them into chunks. `bytes` then counts all of them. */
    uint64_t window_frame;
    struct series *window;

    ZSTD_CCtx *zstd;
    struct chunk_codec codec;
    struct buffer record;
    struct buffer output;
};

/* Moves the record, compressed, to the end of the output. */
static void compress_record(struct writer *writer, int level)
{
    struct buffer *record = &writer->record;
    size_t room = ZSTD_compressBound(record->size);
    buffer_reserve(&writer->output, room);

    ZSTD_CCtx_reset(writer->zstd, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(writer->zstd, writer->output.data + writer->output.size, room,
                                 record->data, record->size);
    record->size = 0;

    if (ZSTD_isError(size)) {
        writer->broken = true;
        error_set(&writer->breakage, VERDICT_ERROR, "cannot compress %s: %s", writer->file.path,
                  ZSTD_getErrorName(size));
    } else {
        writer->output.size += size;
    }
}

/* After one failure nothing more is written: it would follow half a record. */
static bool write_output(struct writer *writer, struct error *error)
{
    writer->broken = writer->broken || !staged_file_write(&writer->file, writer->output.data,
                                                          writer->output.size, &writer->breakage);
    writer->size += writer->output.size;
    writer->output.size = 0;
    if (writer->broken)
        *error = writer->breakage;
    return !writer->broken;
}

static bool write_record(struct writer *writer, int level, struct error *error)
{
    compress_record(writer, level);
    return write_output(writer, error);
}

static size_t full_bytes_of(const struct header *header)
{
    size_t bytes = 0;
    for (uint32_t i = 0; header->chained && i < header->schema.count; i++)
        bytes += (size_t)header->schema.channels[i].row_size * ROWS_TO_REPAY_A_COLUMN;
    if (bytes > LARGEST_FULL_BYTES)
        return LARGEST_FULL_BYTES;
    return bytes > CHUNK_FULL_BYTES ? bytes : CHUNK_FULL_BYTES;
}

struct writer *writer_open(const char *path, bool replace, const struct header *header,
                           struct error *error)
{
    struct writer *writer = allocate(1, sizeof *writer);
    if (!staged_file_open(&writer->file, path, replace, error)) {
        free(writer);
        return NULL;
    }

    mark_as_being_written(writer->file.descriptor, true);
    header_copy(&writer->header, header);
    writer->header.chained =
        !header->lean && (header->chained || frames_are_large(&header->schema, NULL));
    writer->full_bytes = full_bytes_of(&writer->header);
    writer->series = allocate(header->schema.count, sizeof *writer->series);
    writer->window = allocate(header->schema.count, sizeof *writer->window);
    writer->since = allocate(header->schema.count, sizeof *writer->since);
    for (uint32_t i = 0; i < header->schema.count; i++)
        writer->since[i] = NEVER;

    header_pack(&writer->record, &writer->header);
    writer->zstd = ZSTD_createCCtx();
    if (writer->zstd ? write_record(writer, COMPRESSION_LEVEL, error)
                     : fail(error, "out of memory"))
        return writer;

    writer_close(writer);
    return NULL;
}

bool writer_publish(struct writer *writer, struct error *error)
{
    if (writer->broken) {
        *error = writer->breakage;
        return false;
    }
    return writer_flush(writer, error) && staged_file_publish(&writer->file, error);
}

bool writer_go_live(struct writer *writer, struct error *error)
{
    assert(!writer->ended);
    return staged_file_reveal(&writer->file, error);
}

int writer_descriptor(const struct writer *writer)
{
    return writer->file.descriptor;
}

const char *writer_path(const struct writer *writer)
{
    return writer->file.staging ? writer->file.staging : writer->file.target;
}

bool writer_add_file(struct writer *writer, size_t setting, const void *data, size_t size,
                     struct error *error)
{
    assert(writer->next_frame == 0 && setting < writer->header.setting_count);
    const struct recorded_setting *recorded = &writer->header.settings[setting];
    struct map map = map_begin(&writer->record);
    map_text(map, "record", "file");
    map_text(map, "setting", recorded->name);
    map_text(map, "name", recorded->text);
    map_natural(map, "digest", recorded->digest);
    map_bytes(map, "content", data, size);

    places_add(&writer->index.files, setting, writer->size);
    return write_record(writer, COMPRESSION_LEVEL, error);
}

/* It is read first, so that damage is found here and not passed on. */
static bool copy_record(struct writer *writer, const struct trace *trace, const struct place *place,
                        struct places *places, struct record *record, struct error *error)
{
    if (!record_read(record, trace->file, place->offset, error))
        return false;

    size_t size = record->end - place->offset;
    if (read_at(trace->file, place->offset, buffer_extend(&writer->output, size), size) !=
        (int64_t)size)
        return fail(error, "cannot read %s", trace->path);
    places_add(places, place->number, writer->size);
    return write_output(writer, error);
}

bool writer_copy_files(struct writer *writer, const struct trace *trace, struct error *error)
{
    assert(writer->next_frame == 0 && writer->header.setting_count == trace->header.setting_count);
    const struct places *files = &trace->index.files;
    struct record record = {0};
    bool good = true;
    for (size_t i = 0; good && i < files->count; i++)
        good = copy_record(writer, trace, &files->items[i], &writer->index.files, &record, error);
    record_free(&record);
    return good;
}

static bool copy_records(struct writer *writer, const struct trace *trace,
                         const struct place *next_chunk, struct error *error)
{
    const struct places *keyframes = &trace->index.keyframes;
    size_t keyframe = writer->header.keyframe_interval ? 0 : keyframes->count;
    struct record record = {0};
    bool good = true;

    /* A keyframe comes before the chunk with its frame, as it did when it was recorded. */
    for (const struct place *chunk = trace->index.chunks.items; good && chunk < next_chunk;
         chunk++) {
        while (good && keyframe < keyframes->count &&
               keyframes->items[keyframe].number < chunk[1].number)
            good = copy_record(writer, trace, &keyframes->items[keyframe++],
                               &writer->index.keyframes, &record, error);
        good = good && copy_record(writer, trace, chunk, &writer->index.chunks, &record, error);
    }
    record_free(&record);
    return good;
}

/* What the writer would know by now, had it been given every frame before this one. */
static bool recall_held_rows(struct writer *writer, struct cursor *cursor, uint64_t frame,
                             struct error *error)
{
    const struct schema *schema = &writer->header.schema;
    for (uint32_t i = 0; i < schema->count; i++) {
        struct rows rows;
        if (!schema->channels[i].held)
            continue;
        if (!cursor_rows(cursor, frame - 1, &schema->channels[i], &rows, error))
            return false;
        table_set(&writer->series[i].before, &schema->channels[i], &rows);
    }

    if (!cursor_seek(cursor, frame, error))
        return false;
    for (uint32_t i = 0; i < schema->count; i++)
        writer->since[i] = cursor_part(cursor, &schema->channels[i])->since;
    return true;
}

bool writer_copy_history(struct writer *writer, const struct trace *trace,
                         const struct place *next_chunk, struct error *error)
{
    assert(writer->next_frame == 0);
    if (next_chunk->number == 0)
        return true;

    assert(writer->header.chained || !trace->header.chained);
    struct cursor *cursor = cursor_open(trace);
    bool copied = copy_records(writer, trace, next_chunk, error) &&
                  recall_held_rows(writer, cursor, next_chunk->number, error);
    cursor_close(cursor);
    writer->first_frame = writer->next_frame = next_chunk->number;
    return copied;
}

bool writer_has_unwritten_frames(const struct writer *writer)
{
    return writer->next_frame > writer->first_frame;
}

static bool is_full(const struct writer *writer)
{
    return writer->next_frame % CHUNK_FRAMES == 0 || writer->bytes >= writer->full_bytes;
}

static void add_to_window(struct writer *writer)
{
    for (uint32_t i = 0; i < writer->header.schema.count; i++) {
        struct rows before = table_rows(&writer->series[i].before);
        if (writer->window_frame == writer->first_frame) {
            series_clear(&writer->window[i]);
            table_set(&writer->window[i].before, &writer->header.schema.channels[i], &before);
        }
        series_append(&writer->window[i], &writer->series[i]);
    }
}

static bool write_chunk(struct writer *writer, bool unfinished, struct error *error)
{
    if (!writer_has_unwritten_frames(writer))
        return true;

    assert(!writer->ended);
    assert(writer->first_frame / CHUNK_FRAMES == (writer->next_frame - 1) / CHUNK_FRAMES);

    bool ends_window = !writer->header.lean || is_full(writer);
    if (!writer->header.lean || unfinished)
        writer->window_frame = writer->first_frame;
    if (!ends_window || writer->window_frame < writer->first_frame)
        add_to_window(writer);

    struct chunk_span span = {writer->first_frame, writer->next_frame - 1, unfinished,
                              writer->window_frame};
    chunk_pack(&writer->record, &writer->header, span, writer->series, writer->window,
               writer->since, writer->zstd, &writer->codec);

    for (uint32_t i = 0; i < writer->header.schema.count; i++) {
        struct series *series = &writer->series[i];
        if (series_length(series) > 0)
            writer->since[i] = series_entries(series)[series_length(series) - 1].frame;
        if (writer->header.chained)
            series_keep_latest(series, &writer->header.schema.channels[i]);
        else
            series_go_on(series, &writer->header.schema.channels[i]);
    }
    writer->first_frame = writer->next_frame;
    if (ends_window) {
        writer->window_frame = writer->next_frame;
        writer->bytes = 0;
    }

    places_add(&writer->index.chunks, span.first, writer->size);
    bool large = writer->record.size > LARGE_CHUNK_BYTES;
    return write_record(writer, large ? PASSING_LEVEL : COMPRESSION_LEVEL, error);
}

bool writer_flush(struct writer *writer, struct error *error)
{
    return write_chunk(writer, false, error);
}

static void keep_frame(struct writer *writer, const struct frame *frame)
{
    const struct schema *schema = &writer->header.schema;
    const struct rows *rows = frame->channels;
    for (uint32_t i = 0, count = schema->count; i < count; i++, rows++) {
        if (rows->fresh) {
            series_add(&writer->series[i], &schema->channels[i], writer->next_frame, rows);
            writer->bytes += rows_size(&schema->channels[i], rows) + rows->blob_size;
        }
    }
    writer->next_frame++;
}

static bool has_room(const struct writer *writer, const struct frame *frame)
{
    const struct schema *schema = &writer->header.schema;
    size_t bytes = writer->bytes;
    for (uint32_t i = 0; i < schema->count; i++) {
        const struct rows *rows = &frame->channels[i];
        bytes += rows->fresh ? rows_size(&schema->channels[i], rows) + rows->blob_size : 0;
    }
    return bytes <= MAX_CHUNK_BYTES;
}

bool writer_add_frame(struct writer *writer, const struct frame *frame, struct error *error)
{
    if (writer->bytes >= CHUNK_FULL_BYTES && !has_room(writer, frame) &&
        !writer_flush(writer, error))
        return false;
    keep_frame(writer, frame);
    return !is_full(writer) || writer_flush(writer, error);
}

bool writer_add_unfinished_frame(struct writer *writer, const struct frame *frame,
                                 struct error *error)
{
    if (!writer_flush(writer, error))
        return false;
    keep_frame(writer, frame);
    return write_chunk(writer, true, error);
}

bool writer_add_keyframe(struct writer *writer, uint64_t frame, const void *data, size_t size,
                         struct error *error)
{
    struct map map = map_begin(&writer->record);
    map_text(map, "record", "keyframe");
    map_natural(map, "frame", frame);
    map_bytes(map, "state", data, size);

    places_add(&writer->index.keyframes, frame, writer->size);
    return write_record(writer, COMPRESSION_LEVEL, error);
}

bool writer_end(struct writer *writer, enum end end, const char *message, struct error *error)
{
    assert(!writer->ended);
    if (!writer_flush(writer, error))
        return false;

    struct map map = map_begin(&writer->record);
    map_text(map, "record", "end");
    map_natural(map, "frames", writer->next_frame - 1);
    map_text(map, "end", end_name(end));
    map_text(map, "message", message);
    compress_record(writer, COMPRESSION_LEVEL);

    /* The index goes first, but needs the size of what follows it. */
    struct buffer end_record = writer->output;
    writer->output = (struct buffer){0};
    index_pack(&writer->output, &writer->index, writer->size, end_record.size);
    buffer_add(&writer->output, end_record.data, end_record.size);
    buffer_free(&end_record);

    writer->ended = true;
    bool written = write_output(writer, error);
    mark_as_being_written(writer->file.descriptor, false);
    return written && (!writer->file.kept || staged_file_publish(&writer->file, error));
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;

    staged_file_close(&writer->file);
    series_free_all(writer->series, writer->header.schema.count);
    series_free_all(writer->window, writer->header.schema.count);
    free(writer->since);
    header_free(&writer->header);
    index_free(&writer->index);
    ZSTD_freeCCtx(writer->zstd);
    chunk_codec_free(&writer->codec);
    buffer_free(&writer->record);
    buffer_free(&writer->output);
    free(writer);
}
