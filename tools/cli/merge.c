#include "replay/catalog/merge.h"

#include "commands.h"
#include "suite_report.h"

static const struct option_spec options[] = {
    {.name = "output",
     .letter = 'o',
     .argument = "DB",
     .required = true,
     .help = "The catalog to add to. It is made if it is not there."},
    JUNIT_OPTION,
    MARKDOWN_OPTION,
    {.name = "verdict", .help = "Exit as verify would have, had it run all the shards."},
    {0},
};

static int run(const struct arguments *arguments, struct error *error)
{
    struct results results;
    int code = COMMAND_FAILED;
    if (merge_catalogs(arguments->operands, arguments->operand_count,
                       option_text(arguments, "output"), &results, error)) {
        save_junit(arguments, &results);
        save_markdown(arguments, (struct markdown_options){.command = "verify"}, &results);
        print_suite(arguments, &results);

        bool judges = results.message || option_given(arguments, "verdict");
        code = judges ? verdict_exit_code(results_verdict(&results)) : EXIT_SUCCESS;
    }
    results_free(&results);
    return code;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Join the catalogs of shards, and report on the whole run",
    .details =
        "Every run is copied, and none twice. The report is on the last run of each catalog. "
        "The exit code is 2 if a shard of that run is missing.",
    .example = "retick merge shard-*.db -o all.db --junit results.xml --verdict",
    .options = {options},
    .run = run,
};
