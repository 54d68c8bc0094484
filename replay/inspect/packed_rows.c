#include "packed_rows.h"

#include <inttypes.h>

#include "text/json_writer.h"
#include "text/schema_writer.h"
#include "trace/cursor.h"

#define FLUSH_BYTES (64 * 1024)

static void describe(struct buffer *out, const struct trace *trace)
{
    const struct header *header = &trace->header;
    struct json_writer json = {.out = out};
    write_object(&json, NULL);
    write_text(&json, "game", header->game);
    write_natural(&json, "seed", header->seed);
    write_natural(&json, "frames", trace->last_frame);
    write_double(&json, "frames_per_second", header->schema.frames_per_second);
    write_text(&json, "end", trace->whole ? end_name(trace->end) : NULL);

    write_object(&json, "channels");
    for (uint32_t i = 0; i < header->schema.count; i++) {
        const struct channel *channel = &header->schema.channels[i];
        write_object(&json, channel->name);
        write_channel(&json, channel);
        write_bool(&json, "stored", header_stores(header, channel));
        write_array(&json, "widths");
        for (uint32_t j = 0; j < channel->field_count; j++)
            write_natural(&json, NULL, channel->fields[j].width);
        write_end(&json);
        write_end(&json);
    }
    write_end(&json);
    write_end(&json);
    buffer_add_char(out, '\n');
}

static void flush(struct buffer *out, FILE *stream)
{
    if (out->size)
        fwrite(out->data, 1, out->size, stream);
    out->size = 0;
}

static void add_row(struct buffer *out, const struct channel *channel, uint64_t frame,
                    const struct rows *rows, uint32_t place)
{
    const uint8_t *row = rows_at(channel, rows, place);
    buffer_add(out, &frame, sizeof frame);
    buffer_add(out, row, channel->row_size);
    for (uint32_t i = 0; channel->has_bytes && i < channel->field_count; i++) {
        if (channel->fields[i].type != RTK_BYTES)
            continue;
        struct value value = value_get(channel, rows, place, &channel->fields[i], 0);
        buffer_add(out, value.data, value.size);
    }
}

static bool write_rows(FILE *stream, const struct trace *trace, const struct channel *channel,
                       const struct packed_rows_options *options, struct error *error)
{
    uint64_t first = options->first_frame;
    uint64_t last =
        options->last_frame < trace->last_frame ? options->last_frame : trace->last_frame;
    struct cursor *cursor = cursor_open(trace);
    struct buffer out = {0};
    bool read = true;

    for (uint64_t frame = first; read && frame <= last && !ferror(stream); frame++) {
        struct rows rows;
        read = cursor_rows(cursor, frame, channel, &rows, error);
        if (!read || (options->changes_only && !rows.fresh && frame > first))
            continue;

        for (uint32_t place = 0; place < rows.count; place++)
            add_row(&out, channel, frame, &rows, place);
        if (out.size >= FLUSH_BYTES)
            flush(&out, stream);
    }
    flush(&out, stream);
    buffer_free(&out);
    cursor_close(cursor);
    return read;
}

bool packed_rows_write(FILE *stream, const struct trace *trace,
                       const struct packed_rows_options *options, struct error *error)
{
    const struct header *header = &trace->header;
    const struct channel *channel = NULL;
    if (options->channel && !(channel = schema_require(&header->schema, options->channel, error)))
        return false;
    if (channel && !header_stores(header, channel))
        return fail(error,
                    "it is lean, and holds only inputs; for %s, make a full copy with: "
                    "retick record %s --from TRACE -o FULL --frames %" PRIu64,
                    channel->name, header->game, trace->last_frame);
    if (options->first_frame > trace->last_frame)
        return fail(error, "there is no frame %" PRIu64 ": the last is %" PRIu64,
                    options->first_frame, trace->last_frame);

    struct buffer line = {0};
    describe(&line, trace);
    flush(&line, stream);
    buffer_free(&line);
    return !channel || write_rows(stream, trace, channel, options, error);
}
