#include "read_trace.h"

#include <glob.h>
#include <unistd.h>

#include "example.h"
#include "fuzz.h"
#include "trace/cursor.h"

#define LARGEST_SEED (16 << 10)

void for_small_traces(const char *folder, void (*add)(const char *, const struct buffer *))
{
    glob_t found;
    fuzz_require(glob("traces/*/*.rtk", 0, NULL, &found) == 0, "there are traces in traces/");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buffer content = {0};
        struct error too_large;
        if (buffer_read_file(&content, found.gl_pathv[i], LARGEST_SEED, &too_large))
            add(folder, &content);
        buffer_free(&content);
    }
    globfree(&found);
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
