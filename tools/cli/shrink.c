#include "replay/shrink/shrink.h"

#include <inttypes.h>

#include "commands.h"
#include "interrupt.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

#define DEFAULT_RUNS 10000

static const struct option_spec options[] = {
    OUTPUT_TRACE_OPTION,
    GAME_OPTION,
    NEVER_OPTION,
    {.name = "baseline",
     .argument = "MODULE",
     .help = "Shrink a difference from this build, which then records the new trace."},
    {.name = "runs",
     .argument = "N",
     .help = "Settle for the smallest so far after this many runs. By default 10000."},
    {.name = "force", .help = "Replace the trace if it is there."},
    {0},
};

static void write_size(struct json_writer *json, struct trace_size size)
{
    write_natural(json, "frames", size.frames);
    write_natural(json, "changes", size.changes);
}

static void print_shrunk(const struct arguments *arguments, const struct shrink_result *result)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_text(&output.json, "path", result->outcome.path);
        write_text(&output.json, "verdict", verdict_name(result->outcome.verdict));
        write_difference(&output.json, "first", &result->outcome.first);
        write_violations(&output.json, &result->outcome);
        write_size(&output.json, result->after);
        write_object(&output.json, "original");
        write_size(&output.json, result->before);
        write_end(&output.json);
        write_natural(&output.json, "runs", result->runs);
        write_bool(&output.json, "complete", result->complete);
    } else {
        report_outcome(&output.text, terminal_style(), &result->outcome);
        buffer_print(&output.text,
                     "frames: %" PRIu64 ", from %" PRIu64 "; input changes: %" PRIu64
                     ", from %" PRIu64 "; runs: %" PRIu64 "\n",
                     result->after.frames, result->before.frames, result->after.changes,
                     result->before.changes, result->runs);
    }
    output_end(&output);

    if (!result->complete)
        print_message("retick: the search was cut short; shrink the new trace to go on");
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct modules baseline = {0};
    struct shrink_request request = {option_text(arguments, "output"),
                                     option_given(arguments, "force"), &baseline, DEFAULT_RUNS};
    struct shrink_result result = {0};

    bool good = read_suite_of_one(arguments, &suite, error) &&
                read_modules(arguments, "baseline", suite.launch, &baseline, error) &&
                option_natural(arguments, "runs", 1, UINT64_MAX, &request.most_runs, error);
    keep_output_away(arguments, &suite.launch);
    suite.stop = stop_on_signals();
    good = good && shrink(&suite, &request, &result, error);
    if (good)
        print_shrunk(arguments, &result);

    outcome_free(&result.outcome);
    modules_free(&baseline);
    suite_free(&suite);
    return good ? EXIT_SUCCESS : COMMAND_FAILED;
}

const struct command shrink_command = {
    .name = "shrink",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Cut a failing trace to the fewest frames and inputs that still fail",
    .details = "It must fail in the same way: with the same crash, hang, failure, NaN or violated "
               "rule, or with a "
               "difference from the baseline in the same field. Ctrl-C writes the smallest so far. "
               "For a hang, give a short --timeout.",
    .example = "retick shrink found/pong-17.rtk --game ./pong.so -o small.rtk\n"
               "retick shrink long.rtk --game new/pong.so --baseline old/pong.so -o small.rtk",
    .options = {options, comparing_options, running_options},
    .run = run,
};
