#include "replay/cover/cover.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "minimize", .help = "List the fewest traces that reach as much. Nothing is deleted."},
    {.name = "all", .help = "List all that is missing, however long that is."},
    GAME_OPTION,
    JOBS_OPTION,
    {0},
};

static int print_coverage(const struct arguments *arguments, const struct coverage *coverage)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        coverage_write(&output.json, coverage);
    else
        coverage_report(&output.text, terminal_style(), coverage, option_given(arguments, "all"));
    output_end(&output);

    if (coverage->results.message)
        print_message("retick: %s", coverage->results.message);
    if (option_given(arguments, "minimize") && !coverage->kept)
        print_message("retick: --minimize needs every trace, so none are listed");
    return verdict_exit_code(coverage_verdict(coverage));
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    unsigned jobs;
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error) && read_jobs(arguments, &jobs, error)) {
        struct coverage coverage;
        cover_suite(&suite, jobs, option_given(arguments, "minimize"), &coverage);
        code = print_coverage(arguments, &coverage);
        coverage_free(&coverage);
    }
    suite_free(&suite);
    return code;
}

const struct command cover_command = {
    .name = "cover",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Say what a corpus reaches, and what it never does",
    .details = "It counts each label and bool, each change of a row from label to label, and each "
               "kind of event. A lean trace is replayed, as is any with --game or --set.",
    .example = "retick cover traces/\n"
               "retick cover traces/ --game build/pong.so --minimize",
    .options = {options, running_options},
    .run = run,
};
