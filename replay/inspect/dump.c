#include "dump_formats.h"

#include <inttypes.h>

#include "core/path.h"
#include "trace/cursor.h"

#define FLUSH_BYTES (64 * 1024)

static void choose_cells(struct dump_channel *dumped)
{
    for (uint32_t i = 0; i < dumped->channel->field_count; i++) {
        const struct field *field = &dumped->channel->fields[i];
        for (uint32_t index = 0; index < field->count; index++) {
            if (field_is_key(field) || selection_has_index(&dumped->selection, field, index))
                *APPEND(dumped->cells, dumped->cell_count) = (struct dump_cell){field, index, 0};
        }
    }
}

static bool is_asked_for(const struct selection *selection)
{
    if (selection->channel->kind != CHANNEL_OVERRIDE)
        return selection_has_channel(selection);

    for (size_t i = 0; i < selection->count; i++) {
        const struct rule *rule = selection->selectors[i].rule;
        if (rule->kind == RULE_ONLY && strcmp(rule->pattern.parts[0].name, "override") == 0)
            return selection_has_channel(selection);
    }
    return false;
}

static bool choose_channels(struct dump *dump, const struct header *header,
                            const struct rules *rules, struct error *error)
{
    for (uint32_t i = 0; i < header->schema.count; i++) {
        struct dump_channel dumped = {.channel = &header->schema.channels[i]};
        selection_init(&dumped.selection, rules, dumped.channel);
        if (header_stores(header, dumped.channel) && is_asked_for(&dumped.selection)) {
            choose_cells(&dumped);
            *APPEND(dump->channels, dump->channel_count) = dumped;
        } else {
            selection_free(&dumped.selection);
        }
    }

    if (dump->channel_count > 0)
        return true;
    if (header->lean)
        return fail(error,
                    "it is lean, and holds only inputs; for the rest, make a full copy with: "
                    "retick record %s --from TRACE -o FULL --frames N",
                    header->game);
    return fail(error, "every channel is left out");
}

static bool check_patterns(const struct rules *rules, const struct schema *schema,
                           struct error *error)
{
    rules_note_schema(rules, schema);
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        if (!rule->matched_name) {
            pattern_explain(&rule->pattern, schema, error);
            return fail_in(error, "%s %s matches nothing", rule_option(rule), rule->pattern.text);
        }
    }
    return true;
}

static void dump_rows(struct dump *dump, const struct dump_writer *writer,
                      struct dump_channel *dumped, uint64_t frame, const struct rows *rows)
{
    bool any = false;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (dumped->selection.count == 0 || selection_has_row(&dumped->selection, rows, row)) {
            writer->row(dump, dumped, frame, rows, row);
            any = true;
        }
    }

    if (!any && dumped->was_written && dumped->channel->held)
        writer->row(dump, dumped, frame, NULL, 0);
    dumped->was_written = any;
}

static void flush(struct dump *dump, FILE *stream)
{
    if (dump->out.size)
        fwrite(dump->out.data, 1, dump->out.size, stream);
    dump->out.size = 0;
}

static bool dump_frames(struct dump *dump, FILE *stream, const struct trace *trace,
                        const struct dump_options *options, struct error *error)
{
    const struct dump_writer *writer = dump_writer(options->format);
    uint64_t last =
        options->last_frame < trace->last_frame ? options->last_frame : trace->last_frame;
    struct cursor *cursor = cursor_open(trace);
    bool read = true;
    if (writer->begin)
        writer->begin(dump);

    for (uint64_t frame = options->first_frame; read && frame <= last && !ferror(stream); frame++) {
        for (size_t i = 0; read && i < dump->channel_count; i++) {
            struct rows rows;
            read = cursor_rows(cursor, frame, dump->channels[i].channel, &rows, error);
            if (read && (rows.fresh || frame == options->first_frame))
                dump_rows(dump, writer, &dump->channels[i], frame, &rows);
        }
        if (dump->out.size >= FLUSH_BYTES)
            flush(dump, stream);
    }
    flush(dump, stream);
    cursor_close(cursor);
    return read;
}

bool dump_trace(FILE *stream, const struct trace *trace, const struct dump_options *options,
                struct error *error)
{
    if (options->first_frame > trace->last_frame)
        return fail(error, "there is no frame %" PRIu64 ": the last is %" PRIu64,
                    options->first_frame, trace->last_frame);

    struct dump dump = {0};
    bool done = check_patterns(options->rules, &trace->header.schema, error) &&
                choose_channels(&dump, &trace->header, options->rules, error) &&
                dump_frames(&dump, stream, trace, options, error);

    for (size_t i = 0; i < dump.channel_count; i++) {
        selection_free(&dump.channels[i].selection);
        free(dump.channels[i].cells);
    }
    free(dump.channels);
    free(dump.cells_by_column);
    texts_free(&dump.columns);
    buffer_free(&dump.text);
    buffer_free(&dump.out);
    return done;
}
