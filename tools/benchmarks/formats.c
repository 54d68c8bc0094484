/* formats TRACE SCRATCH STEP...: takes a full trace's frames into memory, and times steps on them:
 * writing and then reading them as a trace, or as one msgpack map a frame under zstd 3; and XXH3 or
 * zstd 1 over their bytes. It prints sizes and CPU seconds as JSON. */
#include <stdio.h>
#include <time.h>

#include "pack/pack.h"
#include "rpc/values.h"
#include "text/json_writer.h"
#include "trace/cursor.h"
#include "trace/digest.h"
#include "trace/format.h"
#include "trace/writer.h"

enum {
    PLAIN_LEVEL = 3,
    BLOCK_BYTES = 512 * 1024, /* about a chunk: what is hashed or compressed at a time */
};

struct bench {
    const struct trace *trace;
    const struct schema *schema;
    const char *scratch;
    struct series *series; /* the whole run, for each channel */
    struct rows *rows;
    struct buffer plain; /* the msgpack stream, compressed */
    struct error error;
    uint64_t sink; /* so that no work can be optimized away */
};

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool load(struct bench *bench)
{
    struct cursor *cursor = cursor_open(bench->trace);
    struct frame frame;
    bool read = true;
    for (uint64_t number = 0; read && number <= bench->trace->last_frame; number++) {
        read = cursor_frame(cursor, number, &frame, &bench->error);
        for (uint32_t i = 0; read && i < bench->schema->count; i++)
            series_add(&bench->series[i], &bench->schema->channels[i], number, &frame.channels[i]);
    }
    cursor_close(cursor);
    return read;
}

static struct frame frame_at(struct bench *bench, uint64_t number)
{
    for (uint32_t i = 0; i < bench->schema->count; i++)
        bench->rows[i] = series_rows(&bench->series[i], &bench->schema->channels[i], number);
    return (struct frame){number, bench->rows};
}

static bool write_trace(struct bench *bench)
{
    struct writer *writer =
        writer_open(bench->scratch, false, &bench->trace->header, &bench->error);
    bool written = writer && writer_publish(writer, &bench->error);
    for (uint64_t number = 0; written && number <= bench->trace->last_frame; number++) {
        struct frame frame = frame_at(bench, number);
        written = writer_add_frame(writer, &frame, &bench->error);
    }
    written = written && writer_end(writer, END_STOPPED, NULL, &bench->error);
    writer_close(writer);
    return written;
}

static bool read_trace(struct bench *bench)
{
    struct trace *trace = trace_open(bench->scratch, &bench->error);
    struct cursor *cursor = trace ? cursor_open(trace) : NULL;
    struct frame frame;
    bool read = trace != NULL;
    for (uint64_t number = 0; read && number <= trace->last_frame; number++)
        read = cursor_frame(cursor, number, &frame, &bench->error);

    bench->sink = trace ? trace->size : 0;
    cursor_close(cursor);
    trace_close(trace);
    return read;
}

static void compress_onto(ZSTD_CCtx *zstd, struct buffer *out, struct buffer *in,
                          ZSTD_EndDirective how)
{
    ZSTD_inBuffer source = {in->data, in->size, 0};
    for (size_t left = 1; source.pos < source.size || (how == ZSTD_e_end && left > 0);) {
        buffer_reserve(out, ZSTD_CStreamOutSize());
        ZSTD_outBuffer target = {out->data, out->capacity, out->size};
        left = ZSTD_compressStream2(zstd, &target, &source, how);
        out->size = target.pos;
    }
    in->size = 0;
}

/* Floats, which are nearly all of it, go straight to msgpack-c, as a program of its own would do.
 */
static void pack_row(struct buffer *out, const struct channel *channel, const struct rows *rows,
                     uint32_t row)
{
    msgpack_packer packer = packer_into(out);
    msgpack_pack_map(&packer, channel->field_count);
    for (const struct field *field = channel->fields;
         field < channel->fields + channel->field_count; field++) {
        msgpack_pack_str_with_body(&packer, field->name, strlen(field->name));
        if (field->count > 1)
            msgpack_pack_array(&packer, field->count);

        for (uint32_t index = 0; index < field->count; index++) {
            if (field->type == RTK_F32) {
                float number;
                memcpy(&number, rows_at(channel, rows, row) + field->offset + index * sizeof number,
                       sizeof number);
                msgpack_pack_float(&packer, number);
            } else {
                struct value value = value_get(channel, rows, row, field, index);
                value.label = NULL;
                pack_value(out, &value);
            }
        }
    }
}

static bool write_plain(struct bench *bench)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, PLAIN_LEVEL);
    struct buffer message = {0};
    for (uint64_t number = 0; number <= bench->trace->last_frame; number++) {
        struct frame frame = frame_at(bench, number);
        struct map map = map_begin(&message);
        map_natural(map, "frame", number);
        for (uint32_t i = 0; i < bench->schema->count; i++) {
            const struct channel *channel = &bench->schema->channels[i];
            if (frame.channels[i].fresh)
                map_array(map, channel->name, frame.channels[i].count);
            for (uint32_t row = 0; frame.channels[i].fresh && row < frame.channels[i].count; row++)
                pack_row(&message, channel, &frame.channels[i], row);
        }
        compress_onto(zstd, &bench->plain, &message, ZSTD_e_continue);
    }
    compress_onto(zstd, &bench->plain, &message, ZSTD_e_end);
    bench->sink = bench->plain.size;
    ZSTD_freeCCtx(zstd);
    buffer_free(&message);
    return true;
}

static bool read_plain(struct bench *bench)
{
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    msgpack_unpacker *unpacker = msgpack_unpacker_new(BLOCK_BYTES);
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);

    uint64_t frames = 0;
    ZSTD_inBuffer source = {bench->plain.data, bench->plain.size, 0};
    for (size_t left = 1; left > 0 && !ZSTD_isError(left);) {
        msgpack_unpacker_reserve_buffer(unpacker, ZSTD_DStreamOutSize());
        ZSTD_outBuffer target = {msgpack_unpacker_buffer(unpacker), ZSTD_DStreamOutSize(), 0};
        left = ZSTD_decompressStream(zstd, &target, &source);
        msgpack_unpacker_buffer_consumed(unpacker, target.pos);
        while (msgpack_unpacker_next(unpacker, &message) == MSGPACK_UNPACK_SUCCESS)
            frames++;
    }

    msgpack_unpacked_destroy(&message);
    msgpack_unpacker_free(unpacker);
    ZSTD_freeDCtx(zstd);
    return frames == bench->trace->last_frame + 1 || fail(&bench->error, "frames were lost");
}

/* Hashes or compresses every row once. */
static void pass_over_rows(struct bench *bench, ZSTD_CCtx *zstd)
{
    struct buffer out = {0};
    buffer_reserve(&out, ZSTD_compressBound(BLOCK_BYTES));
    for (uint32_t i = 0; i < bench->schema->count; i++) {
        const struct buffer *data = &bench->series[i].data;
        for (size_t at = 0; at < data->size; at += BLOCK_BYTES) {
            size_t size = data->size - at < BLOCK_BYTES ? data->size - at : BLOCK_BYTES;
            bench->sink +=
                zstd ? ZSTD_compressCCtx(zstd, out.data, out.capacity, data->data + at, size, 1)
                     : digest_bytes(0, data->data + at, size) % 2;
        }
    }
    buffer_free(&out);
}

static bool hash_rows(struct bench *bench)
{
    pass_over_rows(bench, NULL);
    return true;
}

static bool compress_rows(struct bench *bench)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    pass_over_rows(bench, zstd);
    ZSTD_freeCCtx(zstd);
    return true;
}

static bool measure(struct bench *bench, const char *name, struct json_writer *json)
{
    static const struct {
        const char *name;
        bool (*run)(struct bench *bench);
        const char *size;
    } steps[] = {
        {"write_trace", write_trace, NULL},
        {"read_trace", read_trace, "trace_bytes"},
        {"write_plain", write_plain, "plain_bytes"},
        {"read_plain", read_plain, NULL},
        {"xxh3", hash_rows, NULL},
        {"zstd_1", compress_rows, NULL},
    };

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (strcmp(steps[i].name, name) != 0)
            continue;

        double start = cpu_seconds();
        if (!steps[i].run(bench))
            return false;
        write_double(json, steps[i].name, cpu_seconds() - start);
        if (steps[i].size)
            write_natural(json, steps[i].size, bench->sink);
        return true;
    }
    return fail(&bench->error, "there is no step %s", name);
}

int main(int argc, char **argv)
{
    struct bench bench = {.error.message = "give a trace, a path to write another to, and steps"};
    struct trace *trace = argc > 3 ? trace_open(argv[1], &bench.error) : NULL;
    struct buffer out = {0};
    struct json_writer json = {.out = &out};
    bool done = trace != NULL;
    if (trace) {
        bench.trace = trace;
        bench.schema = &trace->header.schema;
        bench.scratch = argv[2];
        bench.series = allocate(bench.schema->count, sizeof *bench.series);
        bench.rows = allocate(bench.schema->count, sizeof *bench.rows);

        write_object(&json, NULL);
        done = load(&bench);
        for (int i = 3; done && i < argc; i++)
            done = measure(&bench, argv[i], &json);
        write_end(&json);
        series_free_all(bench.series, bench.schema->count);
        remove(bench.scratch);
    }

    fprintf(done ? stdout : stderr, "%s\n", done ? buffer_text(&out) : bench.error.message);
    free(bench.rows);
    buffer_free(&bench.plain);
    buffer_free(&out);
    trace_close(trace);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
