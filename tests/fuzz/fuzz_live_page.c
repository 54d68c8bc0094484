/* The live page's messages, one to a line, down to the inputs that their keys give. */
#include "controls.h"
#include "example.h"
#include "fuzz.h"
#include "request.h"

void fuzz_make_seeds(const char *folder)
{
    static const char *const sessions[] = {
        "[\"key\", 0, 1]\n[\"step\"]\n[\"key\", 0, 0]\n[\"key\", 3, 0.25]\n[\"step\"]\n",
        "[\"pilot\", 1]\n[\"step\"]\n[\"key\", 17, 1]\n[\"pilot\", 0]\n[\"step\"]\n[\"step\"]",
        "[\"seek\", 9007199254740992]\n[\"speed\", 1e-2]\n[\"run\"]\n[\"pause\"]\n[\"drawn\"]\n",
        "[\"key\", 25, 5e-324]\n[\"key\", 26, 1]\n[\"step\"]\n[\"finish\"]",
    };
    fuzz_add_text_seeds(folder, sessions, COUNT_OF(sessions));
}

struct player {
    struct schema schema;
    struct controls controls;
    struct inputs *inputs;
    bool pilot_drives;
};

static void step(struct player *player)
{
    struct error error;
    fuzz_require(controls_apply(&player->controls, player->pilot_drives, player->inputs, &error),
                 "whatever is pressed, the inputs are within their ranges");
    const struct rows *rows = inputs_take(player->inputs);
    for (uint32_t i = 0; i < player->schema.count; i++)
        print_rows(&player->schema.channels[i], &rows[i]);
}

static void obey(struct player *player, struct request request)
{
    if (request.verb == VERB_KEY)
        controls_press(&player->controls, request.number, request.amount);
    else if (request.verb == VERB_PILOT)
        player->pilot_drives = request.number && player->schema.pilot;
    else if (request.verb == VERB_SPEED)
        fuzz_require(request.amount >= SLOWEST_SPEED, "a frame comes due in a finite time");
    else if (request.verb == VERB_STEP)
        step(player);
}

static void play(const char *text, size_t size, bool pilot)
{
    struct player player = {0};
    struct error error;
    example_schema(&player.schema, pilot);
    fuzz_require(controls_init(&player.controls, &player.schema, &error), "any schema gets keys");
    player.inputs = inputs_open(&player.schema);

    for (size_t at = 0; at < size;) {
        const char *end = memchr(text + at, '\n', size - at);
        size_t length = end ? (size_t)(end - text) - at : size - at;
        struct request request;
        if (request_parse(&request, text + at, length))
            obey(&player, request);
        at += length + 1;
    }
    inputs_close(player.inputs);
    schema_free(&player.schema);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    play((const char *)data, size, false);
    play((const char *)data, size, true);
}
