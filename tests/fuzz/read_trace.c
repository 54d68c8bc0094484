#include "read_trace.h"

#include <glob.h>
#include <unistd.h>

#include "core/declaration.h"
#include "example.h"
#include "fuzz.h"
#include "trace/cursor.h"
#include "trace/writer.h"

#define LARGEST_SEED (16 << 10)

static void declare_chained(struct header *header)
{
    struct declaration all = {0};
    declaration_add_channel(&all, (rtk_channel){.name = "unit", .max_rows = 200});
    declaration_add_field(&all, (rtk_field){.name = "id", .type = RTK_I32, .role = RTK_KEY}, 1);
    declaration_add_field(&all, (rtk_field){.name = "health", .type = RTK_U64}, 1);
    declaration_add_channel(&all,
                            (rtk_channel){.name = "cell", .max_rows = 200, .flags = RTK_HELD});
    declaration_add_field(&all, (rtk_field){.name = "height", .type = RTK_U16}, 2);
    declaration_add_field(&all, (rtk_field){.name = "note", .type = RTK_BYTES}, 1);

    *header =
        (struct header){.game = copy_text("large"), .platform = copy_text("any"), .chained = true};
    fuzz_require(
        schema_build(&header->schema, 60, all.channels, all.count, false, &(struct error){0}),
        "the schema is sound");
    declaration_free(&all);
}

/* One of format 2, with a chunk for every two frames. */
static void write_chained(const char *path)
{
    struct header header;
    struct error error;
    struct table tables[2] = {0};
    declare_chained(&header);
    struct writer *writer = writer_open(path, true, &header, &error);
    bool written = writer != NULL;
    for (uint64_t frame = 0; written && frame < 8; frame++) {
        example_rows(&tables[0], &header.schema.channels[0], 100 + frame);
        example_rows(&tables[1], &header.schema.channels[1], 100 + frame / 3);
        struct rows rows[] = {table_rows(&tables[0]), table_rows(&tables[1])};
        written = writer_add_frame(writer, &(struct frame){frame, rows}, &error) &&
                  (frame % 2 == 0 || writer_publish(writer, &error));
    }
    fuzz_require(written && writer_end(writer, END_STOPPED, NULL, &error), "a trace is written");
    writer_close(writer);
    table_free(&tables[0]);
    table_free(&tables[1]);
    header_free(&header);
}

static void add_file(const char *folder, const char *path,
                     void (*add)(const char *, const struct buffer *))
{
    struct buffer content = {0};
    struct error too_large;
    if (buffer_read_file(&content, path, LARGEST_SEED, &too_large))
        add(folder, &content);
    buffer_free(&content);
}

void for_small_traces(const char *folder, void (*add)(const char *, const struct buffer *))
{
    glob_t found;
    fuzz_require(glob("traces/*/*.rtk", 0, NULL, &found) == 0, "there are traces in traces/");
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_file(folder, found.gl_pathv[i], add);
    globfree(&found);

    char *path = format_text("%s/chained.rtk", folder);
    write_chained(path);
    add_file(folder, path, add);
    unlink(path);
    free(path);
}

static void read_frame(struct cursor *cursor, const struct schema *schema, uint64_t number)
{
    struct error error;
    struct frame frame;
    if (!cursor_frame(cursor, number, &frame, &error))
        return;

    for (uint32_t i = 0; i < schema->count; i++)
        print_rows(&schema->channels[i], &frame.channels[i]);
}

static void read_contents(const struct trace *trace)
{
    struct error error;
    struct buffer content = {0};
    for (size_t i = 0; i < trace->header.setting_count; i++) {
        if (trace->header.settings[i].embedded)
            trace_read_file(trace, &trace->header.settings[i], &content, &error);
    }
    buffer_free(&content);
    trace_check_keyframes(trace, &error);

    struct cursor *cursor = cursor_open(trace);
    read_frame(cursor, &trace->header.schema, trace->last_frame);
    for (size_t i = 0; i < trace->index.chunks.count; i++)
        read_frame(cursor, &trace->header.schema, trace->index.chunks.items[i].number);
    cursor_close(cursor);
}

void read_trace(const void *data, size_t size)
{
    struct fuzz_file file = fuzz_file_open(data, size);
    struct error error = {0};
    struct trace *trace = trace_open(file.path, &error);
    if (trace)
        read_contents(trace);
    else
        fuzz_require(error.message[0] && error.verdict != VERDICT_MATCH, "a refusal has a reason");
    trace_close(trace);
    close(file.descriptor);
}
