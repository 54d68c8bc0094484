#include <inttypes.h>

#include "../commands.h"
#include "import.h"
#include "text/escape.h"
#include "text/json_writer.h"

#define USUAL_FRAME_RATE 60
#define HIGHEST_FRAME_RATE 1e9

static const struct option_spec options[] = {
    {.name = "output",
     .letter = 'o',
     .argument = "TRACE",
     .required = true,
     .help = "The trace to write."},
    {.name = "force", .help = "Replace a trace that is already there."},
    {.name = "like",
     .argument = "TRACE|GAME",
     .help = "Take the game's name and its channels from this; from a trace, also the seed and "
             "the settings. Without it, types are inferred."},
    {.name = "seed", .argument = "N", .help = "The seed that the game was played with."},
    {.name = "set",
     .argument = "NAME=VALUE",
     .repeats = true,
     .help = "With --like GAME: a setting that it was played with."},
    {.name = "key",
     .argument = "CHANNEL.FIELD",
     .repeats = true,
     .help = "Without --like: this integer tells a row from the others of its frame."},
    {.name = "role",
     .argument = "CHANNEL.FIELD=ROLE",
     .repeats = true,
     .help = "Without --like: what a field means, such as position or rotation, if it is not "
             "named so."},
    {.name = "held",
     .argument = "CHANNEL",
     .repeats = true,
     .help = "Without --like: these rows stay until the log gives others."},
    {.name = "rate", .argument = "N", .help = "Without --like: frames a second, by default 60."},
    {.name = "channel",
     .argument = "NAME",
     .help = "The channel of the values that name none. Without --like, by default state."},
    {.name = "ignore",
     .argument = "NAME",
     .repeats = true,
     .help = "Leave out a CHANNEL, a FIELD or a CHANNEL.FIELD, such as a time stamp."},
    {.name = "frames", .argument = "N", .help = "The last frame, if it is not the log's last."},
    {.name = "finished", .help = "The game was over in the last frame, and not just stopped."},
    {0},
};

static struct texts values_of(const struct arguments *arguments, const char *option)
{
    struct texts values = {0};
    size_t place = 0;
    for (const char *text; (text = option_next(arguments, option, &place));)
        texts_add(&values, "%s", text);
    return values;
}

static bool is_trace(const char *like)
{
    const char *suffix = strrchr(like, '.');
    return suffix && strcmp(suffix, ".rtk") == 0;
}

static bool check_combination(const struct arguments *arguments, struct error *error)
{
    static const char *const hints[] = {"key", "role", "held", "rate"};
    const char *like = option_text(arguments, "like");
    for (size_t i = 0; like && i < COUNT_OF(hints); i++) {
        if (option_given(arguments, hints[i]))
            return fail(error, "--%s does not go with --like, whose schema says that", hints[i]);
    }
    return !option_given(arguments, "set") || (like && !is_trace(like)) ||
           fail(error, "--set needs --like GAME");
}

static bool open_model(struct model *model, const struct arguments *arguments, uint64_t seed,
                       struct error *error)
{
    const char *like = option_text(arguments, "like");
    if (!like || is_trace(like))
        return !like || model_of_trace(model, like, error);

    struct texts assignments = values_of(arguments, "set");
    bool good = model_of_game(model, like, (struct launch){.timeout = DEFAULT_TIMEOUT}, seed,
                              &assignments, error);
    texts_free(&assignments);
    return good;
}

static void report(const struct log_imported *result, const char *output, bool as_json)
{
    const struct schema *schema = &result->header.schema;
    struct buffer out = {0};
    struct json_writer json = {.out = &out};
    if (as_json) {
        write_object(&json, NULL);
        write_text(&json, "path", output);
        write_text(&json, "game", result->header.game);
        write_natural(&json, "frames", result->last_frame);
        write_natural(&json, "rows", result->rows);
        write_texts(&json, "notes", &result->notes);
        write_end(&json);
    } else {
        print_plain(&out, "%s: frames 0 to %" PRIu64 ", with %" PRIu64 " rows in %u channel%s",
                    output, result->last_frame, result->rows, schema->declared_count,
                    schema->declared_count == 1 ? "" : "s");
        for (size_t i = 0; i < result->notes.count; i++) {
            buffer_add_text(&out, "\n  note: ");
            print_plain(&out, "%s", result->notes.items[i]);
        }
    }
    buffer_add_char(&out, '\n');
    print_result(&out);
    buffer_free(&out);
}

static int run(const struct arguments *arguments, struct error *error)
{
    uint64_t seed = 0;
    uint64_t last_frame = 0;
    struct model model = {0};
    struct texts ignored = values_of(arguments, "ignore");
    struct log_hints hints = {values_of(arguments, "key"), values_of(arguments, "role"),
                              values_of(arguments, "held"), USUAL_FRAME_RATE};
    struct log_import import = {
        .path = arguments->operands[0],
        .output = option_text(arguments, "output"),
        .replace = option_given(arguments, "force"),
        .like = option_given(arguments, "like") ? &model : NULL,
        .hints = &hints,
        .channel = option_text(arguments, "channel"),
        .ignored = &ignored,
        .seed = option_given(arguments, "seed") ? &seed : NULL,
        .last_frame = option_given(arguments, "frames") ? &last_frame : NULL,
        .finished = option_given(arguments, "finished"),
    };

    struct log_imported result = {0};
    bool good =
        check_combination(arguments, error) &&
        (!import.channel || is_identifier(import.channel) ||
         fail(error, "--channel must be named like a C identifier")) &&
        option_natural(arguments, "seed", 0, UINT64_MAX, &seed, error) &&
        option_natural(arguments, "frames", 0, MAX_FRAME, &last_frame, error) &&
        option_real(arguments, "rate", 0, HIGHEST_FRAME_RATE, &hints.frames_per_second, error) &&
        open_model(&model, arguments, seed, error) && log_import(&import, &result, error);
    if (good)
        report(&result, import.output, arguments->json);

    log_imported_free(&result);
    model_close(&model);
    texts_free(&ignored);
    texts_free(&hints.keys);
    texts_free(&hints.roles);
    texts_free(&hints.held);
    return good ? EXIT_SUCCESS : COMMAND_FAILED;
}

const struct command log_command = {
    .name = "log",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Make a trace of a log from any engine",
    .details = "The log is JSON Lines as retick dump writes them, or CSV with a frame column; - is "
               "standard input. Its lines must be in the order of their frames.",
    .example = "retick-import log host.jsonl --key unit.id -o host.rtk\n"
               "retick-import log guest.jsonl --like host.rtk -o guest.rtk",
    .options = {options},
    .run = run,
};
