#include "replay/play/play.h"

#include <inttypes.h>

#include "commands.h"
#include "screen_options.h"
#include "session_options.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/escape.h"
#include "text/message.h"

static const struct option_spec options[] = {
    OUTPUT_TRACE_OPTION,
    {.name = "seed", .argument = "S", .help = "The game's seed. By default 0."},
    {.name = "pilot", .help = "Let the game's autopilot play, until you take over."},
    FROM_OPTION,
    FORCE_OPTION,
    GAME_COMMAND_OPTION,
    {0},
};

static void write_take(struct json_writer *json, const struct take *take)
{
    write_object(json, NULL);
    write_text(json, "path", take->path);
    write_natural(json, "first_frame", take->first_frame);
    write_natural(json, "frames", take->last_frame);
    write_text(json, "end", end_name(take->end));
    write_text(json, "message", take->fault);
    write_end(json);
}

static void describe_take(struct buffer *out, const struct take *take)
{
    print_plain(out, "%s: %s at frame %" PRIu64, take->path, end_name(take->end), take->last_frame);
    if (take->first_frame > 0)
        buffer_print(out, ", played on from frame %" PRIu64, take->first_frame - 1);
    if (take->fault)
        print_plain(out, ": %s", take->fault);
    buffer_add_char(out, '\n');
}

/* Returns the exit code. */
static int print_takes(const struct arguments *arguments, const struct play_result *result)
{
    enum verdict verdict = result->outcome.verdict;
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_array(&output.json, "takes");
    for (const struct take *take = result->takes; take < result->takes + result->take_count;
         take++) {
        if (output.is_json)
            write_take(&output.json, take);
        else
            describe_take(&output.text, take);
        if (take->fault && verdict == VERDICT_MATCH)
            verdict = end_verdict(take->end);
    }
    if (output.is_json)
        write_end(&output.json);
    output_end(&output);

    for (size_t i = 0; i < result->outcome.notes.count; i++)
        print_message("retick: %s", result->outcome.notes.items[i]);
    if (result->outcome.message)
        print_message("retick: %s", result->outcome.message);
    return verdict_exit_code(verdict);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct session_start start = {0};
    struct play_request request = {0};
    int code = COMMAND_FAILED;

    if (read_session_start(arguments, &start, error) &&
        read_screen_options(arguments, &request.screen, error)) {
        struct play_result result;
        request.options = start.options;
        request.origin = start.origin.trace ? &start.origin : NULL;
        play_session(&request, &result);
        code = result.take_count > 0 ? print_takes(arguments, &result)
                                     : print_unwritten(arguments, &result.outcome, error);
        play_result_free(&result);
    }
    session_start_free(&start);
    return code;
}

const struct command play_command = {
    .name = "play",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Play a game in the browser, and record it",
    .details =
        "It prints a local address, whose page shows the game and lists its keys. Playing on from "
        "an earlier frame begins a new take, so run.rtk is followed by run-2.rtk. Ctrl-C, or "
        "Finish "
        "in the page, leaves complete traces. If the game crashes, hangs or fails in any take, the "
        "exit code is 1.",
    .example = "retick play race -o lap.rtk\n"
               "retick play ./pong.so --from bug.rtk@1200 -o try.rtk",
    .options = {options, serving_options, running_options},
    .run = run,
};
