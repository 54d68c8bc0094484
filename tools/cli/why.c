#include "replay/why/why.h"

#include "commands.h"
#include "replay/report/summary.h"
#include "replay/verify/verify.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    {.name = "baseline",
     .argument = "MODULE",
     .required = true,
     .help = "The build that is right, or the older one."},
    GAME_OPTION,
    {0},
};

static void print_explanation(const struct arguments *arguments, const struct results *results,
                              const struct origins *origins)
{
    struct report_style style = terminal_style();
    style.expected = "before";
    style.actual = "after";

    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_results(&output.json, results);
        write_groups(&output.json, results);
        write_origins(&output.json, origins);
    } else {
        report_explanation(&output.text, style, results->outcomes, origins);
    }
    output_end(&output);
}

static int explain(const struct arguments *arguments, struct suite *suite,
                   const struct modules *baseline)
{
    struct results results;
    struct origins origins = {0};
    verify_suite(suite, &(struct verify_options){.baseline = baseline}, &results);
    int code = verdict_exit_code(results_verdict(&results));

    struct job job = {0};
    struct outcome unused = {0};
    if (code <= 1 && job_open(&job, suite, suite->entries, &unused))
        why_explain_job(&job, baseline, &suite->modules, &origins);
    print_explanation(arguments, &results, &origins);

    job_close(&job);
    outcome_free(&unused);
    origins_free(&origins);
    results_free(&results);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct modules baseline = {0};
    bool ready = read_suite_of_one(arguments, &suite, error) &&
                 (read_modules(arguments, "baseline", suite.launch, &baseline, error) ||
                  fail_in(error, "--baseline"));
    int code = ready ? explain(arguments, &suite, &baseline) : COMMAND_FAILED;
    modules_free(&baseline);
    suite_free(&suite);
    return code;
}

const struct command why_command = {
    .name = "why",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find the value and the line of source at which two builds began to differ",
    .details = "Compares the memory of both builds, which need only -g. It gives the frame, the "
               "value and each build's write, the likeliest origin first. On a trace that still "
               "matches, it shows what the change touched. The exit code is verify's.",
    .example = "retick why game.rtk --baseline old/pong.so --game build/pong.so",
    .options = {options, comparing_options, running_options},
    .run = run,
};
