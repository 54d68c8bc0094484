/* Logs, as CSV and as JSON Lines, imported with their types inferred and like a schema. */
#include <unistd.h>

#include "example.h"
#include "files/folders.h"
#include "fuzz.h"
#include "log/import.h"
#include "trace/cursor.h"

#define LAST_FRAME 12

void fuzz_make_seeds(const char *folder)
{
    static const char *const logs[] = {
        "frame,pad.jump,pad.gear,pad.stick[0],pad.name\n1,true,high,0.5,\"'=a,b\"\n3,0,,-1,\n",
        "\xef\xbb\xbf"
        "Frame;Channel;id;Time;data\r\n0;order;1;1,5;\r\n2;packet;;nan;00ff\r\n2;order;;;\r\n",
        "{\"frame\": 0, \"channel\": \"pad\", \"gear\": \"low\", \"stick\": [0.5, -0]}\n"
        "{\"frame\": 2, \"channel\": \"order\", \"id\": 3, \"part\": \"foot\", \"jump\": true}\n"
        "{\"frame\": 2, \"channel\": \"pilot.packet\", \"data\": \"00ff\", \"time\": -Infinity}\n"
        "{\"frame\": 4, \"channel\": \"order\", \"$empty\": true}\n",
        "{\"frame\": 4, \"pad\": {\"mask\": 18446744073709551615, \"stick\": {\"x\": 1, \"y\": "
        "0}}}\n",
        "{\"frame\": 1, \"channel\": \"a\", \"position\": [[1], [2]], \"parent\": null}\n"
        "{\"frame\": 1, \"channel\": \"a_forecast\", \"ahead\": 1, \"exact\": false}\n",
    };
    fuzz_add_text_seeds(folder, logs, COUNT_OF(logs));
}

static void read_back(const char *path)
{
    struct error error;
    struct trace *trace = trace_open(path, &error);
    fuzz_require(trace && trace->whole, "an imported trace is whole");

    struct cursor *cursor = cursor_open(trace);
    for (uint64_t number = 0; number <= LAST_FRAME; number++) {
        struct frame frame;
        fuzz_require(cursor_frame(cursor, number, &frame, &error), "each of its frames reads");
    }
    cursor_close(cursor);
    trace_close(trace);
}

static void import(const char *path, const struct model *like)
{
    char *output = format_text("%s/fuzz-log-%d.rtk", temporary_folder(), getpid());
    struct log_import import = {
        .path = path,
        .output = output,
        .replace = true,
        .like = like,
        .hints = &(struct log_hints){.frames_per_second = 1},
        .ignored = &(struct texts){0},
        .last_frame = &(uint64_t){LAST_FRAME},
    };
    struct log_imported result = {0};
    struct error error = {0};
    if (log_import(&import, &result, &error))
        read_back(output);
    else
        fuzz_require(error.message[0], "a refusal has a reason");

    unlink(output);
    log_imported_free(&result);
    free(output);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    struct fuzz_file file = fuzz_file_open(data, size);
    struct model like = {.header.game = copy_text("example")};
    example_schema(&like.header.schema, false);
    example_schema(&like.piloted, true);

    import(file.path, NULL);
    import(file.path, &like);
    model_close(&like);
    close(file.descriptor);
}
