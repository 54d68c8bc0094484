#include "replay/audit/audit.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "horizons", .help = "Show every horizon, not a sample."},
    {0},
};

static int print_audits(const struct arguments *arguments, const struct results *results,
                        const struct audit *audits)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        audit_write(&output.json, results, audits);
    for (size_t i = 0; !output.is_json && i < results->count; i++)
        audit_report(&output.text, terminal_style(), &results->outcomes[i], &audits[i],
                     option_given(arguments, "horizons"));
    output_end(&output);

    if (results->message)
        print_message("retick: %s", results->message);
    return verdict_exit_code(results_verdict(results));
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error)) {
        struct results results;
        struct audit *audits = allocate(suite.count, sizeof *audits);
        audit_suite(&suite, &results, audits);
        code = print_audits(arguments, &results, audits);

        for (size_t i = 0; i < suite.count; i++)
            audit_free(&audits[i]);
        free(audits);
        results_free(&results);
    }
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
        "overridden on the way.",
    .example = "retick audit game.rtk --tolerance 'ball_forecast.position=0.01'",
    .options = {options, comparing_options},
    .run = run,
};
