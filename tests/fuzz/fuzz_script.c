/* Input scripts, as CSV and as JSON Lines, played with the pilot and without. */
#include <unistd.h>

#include "example.h"
#include "fuzz.h"
#include "inputs/script.h"

#define MOST_FRAMES 12

void fuzz_make_seeds(const char *folder)
{
    static const char *const scripts[] = {
        "frame,pad.jump,pad.gear,pad.stick[0],pad.name,note\n1,true,high,0.5,\"a,b\",go\n3,0,,-1,,"
        "\n",
        "\xef\xbb\xbf# by "
        "hand\r\nframe;pad.time;pad.mask;pad.score\r\n5;1,5;0x10;-7\r\n2;nan;1;2\r\n",
        "frame\torder[1,head].jump\torder[2,1].stick[1]\n1\t1\t0.25\n2\t-\t\n",
        "frame,packet.data,packet.name\n1,00ff,a\n1,,b\n",
        "{\"frame\": 1, \"channel\": \"pad\", \"gear\": \"low\", \"stick\": [0.5, -1]}\n"
        "{\"frame\": 2, \"channel\": \"order\", \"id\": 3, \"part\": \"foot\", \"jump\": true}\n"
        "{\"frame\": 2, \"channel\": \"packet\", \"data\": \"00ff\", \"time\": \"inf\"}\n",
        "{\"frame\": 4, \"pad.mask\": \"18446744073709551615\", \"pad.jump\": null}\n"
        "{\"frame\": 1, \"order\": [{\"id\": 1}], \"packet\": [], \"pad\": {\"level\": 9}}\n",
    };
    fuzz_add_text_seeds(folder, scripts, COUNT_OF(scripts));
}

static void play(struct script *script, const struct schema *schema, struct inputs *inputs)
{
    struct error error;
    for (uint64_t frame = 1; frame <= MOST_FRAMES && frame <= script_last_frame(script); frame++) {
        fuzz_require(script_play(script, frame, inputs, &error), "a script that opens also plays");
        const struct rows *rows = inputs_take(inputs);
        for (uint32_t i = 0; i < schema->count; i++)
            print_rows(&schema->channels[i], &rows[i]);
    }
}

static void open_and_play(const char *path, bool pilot)
{
    struct schema schema;
    example_schema(&schema, pilot);
    struct inputs *inputs = inputs_open(&schema);
    struct error error = {0};
    struct script *script = script_open(path, &schema, inputs, 1, &error);
    if (script)
        play(script, &schema, inputs);
    else
        fuzz_require(error.message[0], "a refusal has a reason");

    script_close(script);
    inputs_close(inputs);
    schema_free(&schema);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    struct fuzz_file file = fuzz_file_open(data, size);
    open_and_play(file.path, false);
    open_and_play(file.path, true);
    close(file.descriptor);
}
