#include "replay/audit/audit.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "horizons", .help = "Show every horizon, not a sample."},
    GAME_OPTION,
    {0},
};

static int print_audits(const struct arguments *arguments, const struct results *results,
                        const struct audit *audits, const struct texts *passed)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        audit_write(&output.json, results, audits);
        write_texts(&output.json, "without_pilot", passed);
    }
    for (size_t i = 0; !output.is_json && i < results->count; i++)
        audit_report(&output.text, terminal_style(), &results->outcomes[i], &audits[i],
                     option_given(arguments, "horizons"));
    if (!output.is_json && passed->count > 0)
        buffer_print(&output.text, "\nRecorded without the pilot, and so not audited: %zu\n",
                     passed->count);
    output_end(&output);

    if (results->message)
        print_message("retick: %s", results->message);
    return verdict_exit_code(results_verdict(results));
}

static int audit_and_print(const struct arguments *arguments, struct suite *suite)
{
    struct results results;
    struct audit *audits = allocate(suite->count, sizeof *audits);
    struct texts named = {0};
    struct texts passed = {0};
    for (size_t i = 0; i < arguments->operand_count; i++)
        texts_add(&named, "%s", arguments->operands[i]);

    audit_suite(suite, &results, audits);
    audit_pass_over(&results, audits, &named, &passed);
    int code = print_audits(arguments, &results, audits, &passed);

    for (size_t i = 0; i < results.count; i++)
        audit_free(&audits[i]);
    free(audits);
    texts_free(&named);
    texts_free(&passed);
    results_free(&results);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code =
        read_suite(arguments, &suite, error) ? audit_and_print(arguments, &suite) : COMMAND_FAILED;
    suite_free(&suite);
    return code;
}

const struct command audit_command = {
    .name = "audit",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Hold a trace's forecasts against what then happened",
    .details =
        "A forecast has missed if an exact position is off by more than the tolerance, which is "
        "0 by default, or if a box does not hold its subject. One is void if the pilot was "
        "overridden on the way. A lean trace is replayed, as is any with --game or --set.",
    .example = "retick audit game.rtk --tolerance 'ball_forecast.position=0.01'\n"
               "retick audit lean.rtk --game build/pong.so",
    .options = {options, comparing_options, running_options},
    .run = run,
};
