#include "replay/bless/bless.h"

#include "commands.h"
#include "shared_options.h"
#include "suite_report.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    GAME_OPTION,
    {.name = "dry-run", .help = "Say what would move, but rewrite nothing."},
    {.name = "repilot", .help = "Let the pilot drive again, instead of keeping what it did."},
    {.name = "baseline",
     .argument = "MODULE",
     .repeats = true,
     .help =
         "Say what moved against this build, which gives exact frames and values for lean traces."},
    RESYNC_OPTION,
    NEVER_OPTION,
    MARKDOWN_OPTION,
    {0},
};

static void save_review(const struct arguments *arguments, struct results *results,
                        const struct blessing *blessings, bool dry_run)
{
    struct buffer counts = {0};
    const char **actions = allocate(results->count, sizeof *actions);
    for (size_t i = 0; i < results->count; i++)
        actions[i] = blessing_name(blessings[i].action, dry_run);
    report_blessing_counts(&counts, results, blessings, dry_run);

    save_markdown(
        arguments,
        (struct markdown_options){"bless", .counts = buffer_text(&counts), .actions = actions},
        results);
    buffer_free(&counts);
    free(actions);
}

static int bless(const struct arguments *arguments, struct suite *suite,
                 const struct bless_options *wanted)
{
    struct results results;
    struct blessing *blessings = allocate(suite->count, sizeof *blessings);
    bless_suite(suite, wanted, &results, blessings);
    save_review(arguments, &results, blessings, wanted->dry_run);

    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_blessings(&output.json, &results, blessings, wanted->dry_run);
    else
        report_blessings(&output.text, terminal_style(), &results, blessings, wanted->dry_run);
    output_end(&output);
    if (results.message)
        print_message("retick: %s", results.message);

    int code = verdict_exit_code(blessings_verdict(&results, blessings));
    results_free(&results);
    free(blessings);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct modules baseline = {0};
    struct bless_options wanted = {
        .dry_run = option_given(arguments, "dry-run"),
        .repilot = option_given(arguments, "repilot"),
        .baseline = &baseline,
        .resync = option_given(arguments, "resync"),
    };

    bool ready =
        read_suite(arguments, &suite, error) && read_baseline(arguments, &suite, &baseline, error);
    int code = ready ? bless(arguments, &suite, &wanted) : COMMAND_FAILED;
    modules_free(&baseline);
    suite_free(&suite);
    return code;
}

const struct command bless_command = {
    .name = "bless",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Accept a change: keep each trace's inputs, and record the rest anew",
    .details = "A trace that matches stays byte for byte, unless the schema has changed. One is "
               "refused, and left as it was, if the game crashes, ends earlier, violates a rule or "
               "does not repeat itself.",
    .example = "retick bless traces/ --game build/pong.so --dry-run",
    .options = {options, comparing_options, running_options},
    .run = run,
};
