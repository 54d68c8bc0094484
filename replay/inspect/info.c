#include "info.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/float_text.h"
#include "text/escape.h"
#include "text/schema_writer.h"
#include "trace/cursor.h"
#include "trace/format.h"

bool info_measure(struct info *info, const struct trace *trace, struct error *error)
{
    const struct schema *schema = &trace->header.schema;
    *info = (struct info){trace, allocate(schema->count, sizeof *info->channels)};

    struct cursor *cursor = cursor_open(trace);
    bool read = true;
    for (size_t chunk = 0; read && chunk < trace->index.chunks.count; chunk++) {
        read = cursor_seek(cursor, trace->index.chunks.items[chunk].number, error);
        for (uint32_t i = 0; read && i < schema->count; i++) {
            const struct chunk_part *part = cursor_part(cursor, &schema->channels[i]);
            info->channels[i].rows += part->rows;
            info->channels[i].bytes += part->columns.size + part->field_digests.size;
        }
    }
    cursor_close(cursor);
    return read;
}

void info_free(struct info *info)
{
    free(info->channels);
}

/* Overrides are left out of a trace that never had any. */
static bool is_listed(const struct info *info, const struct channel *channel)
{
    return channel->kind != CHANNEL_OVERRIDE || info->channels[channel->index].rows > 0;
}

static const char *end_word(const struct trace *trace)
{
    return trace->whole ? end_name(trace->end) : verdict_name(trace->flaw.verdict);
}

void print_size(struct buffer *out, uint64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1000;

    if (bytes < 1000)
        buffer_print(out, "%" PRIu64 " B", bytes);
    else
        buffer_print(out, "%.1f %s", size, units[unit]);
}

static void report_settings(struct buffer *out, const struct header *header)
{
    for (size_t i = 0; i < header->setting_count; i++) {
        const struct recorded_setting *setting = &header->settings[i];
        if (!setting->given)
            continue;

        print_plain(out, "setting   %s=%s", setting->name, setting->text);
        if (setting->is_file)
            buffer_add_text(out, setting->embedded ? " (embedded)" : " (by its digest only)");
        buffer_add_char(out, '\n');
    }
}

static void report_channels(struct buffer *out, const struct info *info)
{
    const struct header *header = &info->trace->header;
    int width = (int)strlen("channel");
    for (uint32_t i = 0; i < header->schema.count; i++) {
        int length = (int)strlen(header->schema.channels[i].name);
        if (is_listed(info, &header->schema.channels[i]) && length > width)
            width = length;
    }

    buffer_print(out, "\n%-*s  %10s  %10s  fields\n", width, "channel", "rows", "bytes");
    for (uint32_t i = 0; i < header->schema.count; i++) {
        const struct channel *channel = &header->schema.channels[i];
        if (!is_listed(info, channel))
            continue;

        buffer_print(out, "%-*s  %10" PRIu64 "  %10" PRIu64 " ", width, channel->name,
                     info->channels[i].rows, info->channels[i].bytes);
        for (uint32_t j = 0; j < channel->field_count; j++) {
            buffer_print(out, " %s", channel->fields[j].name);
            if (channel->fields[j].count > 1)
                buffer_print(out, "[%u]", channel->fields[j].count);
        }
        buffer_add_text(out, channel->kind == CHANNEL_INPUT ? " (input)\n" : "\n");
    }
}

void info_report(struct buffer *out, const struct info *info)
{
    const struct trace *trace = info->trace;
    const struct header *header = &trace->header;
    double rate = header->schema.frames_per_second;

    print_plain(out, "game      %s, build %016" PRIx64 " on %s", header->game, header->build,
                header->platform);
    buffer_print(out, "\nframes    0 to %" PRIu64 " (%.1f s at %s a second)\n", trace->last_frame,
                 (double)trace->last_frame / rate, float_text(rate, false).text);
    print_plain(out, "end       %s%s%s", end_word(trace), trace->end_message ? ": " : "",
                trace->end_message ? trace->end_message : "");
    buffer_print(out, "\nseed      %" PRIu64 "\npilot     %s\n", header->seed,
                 header->schema.pilot ? "on" : "off");
    report_settings(out, header);

    buffer_add_text(out, "size      ");
    print_size(out, trace->size);
    buffer_print(out, ", format %d, %s, %zu keyframe%s\n", header_format(header),
                 header->lean ? "lean" : "full", trace->index.keyframes.count,
                 trace->index.keyframes.count == 1 ? "" : "s");
    report_channels(out, info);
}

static void write_settings(struct json_writer *json, const char *key, const struct header *header,
                           bool given)
{
    write_object(json, key);
    for (size_t i = 0; i < header->setting_count; i++) {
        if (header->settings[i].given == given)
            write_text(json, header->settings[i].name, header->settings[i].text);
    }
    write_end(json);
}

void info_write(struct json_writer *json, const struct info *info)
{
    const struct trace *trace = info->trace;
    const struct header *header = &trace->header;
    char build[sizeof(uint64_t) * 2 + 1];
    snprintf(build, sizeof build, "%016" PRIx64, header->build);

    write_text(json, "path", trace->path);
    write_text(json, "game", header->game);
    write_natural(json, "format", header_format(header));
    write_natural(json, "frames", trace->last_frame);
    write_text(json, "end", end_word(trace));
    if (trace->end_message || !trace->whole)
        write_text(json, "message", trace->whole ? trace->end_message : trace->flaw.message);
    write_natural(json, "seed", header->seed);
    write_natural(json, "bytes", trace->size);
    write_text(json, "build", build);
    write_text(json, "platform", header->platform);
    write_double(json, "frames_per_second", header->schema.frames_per_second);
    write_bool(json, "pilot", header->schema.pilot);
    write_bool(json, "lean", header->lean);
    write_natural(json, "keyframes", trace->index.keyframes.count);
    write_settings(json, "settings", header, true);
    write_settings(json, "defaults", header, false);

    write_object(json, "channels");
    for (uint32_t i = 0; i < header->schema.count; i++) {
        if (!is_listed(info, &header->schema.channels[i]))
            continue;
        write_object(json, header->schema.channels[i].name);
        write_natural(json, "rows", info->channels[i].rows);
        write_natural(json, "bytes", info->channels[i].bytes);
        write_channel(json, &header->schema.channels[i]);
        write_end(json);
    }
    write_end(json);
}
