#include "replay/check/check.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    GAME_OPTION,
    {.name = "rollback",
     .help = "Also load earlier snapshots into a game that has run on. RTK_REWINDS implies it."},
    {0},
};

static int print_diagnosis(const struct arguments *arguments, const struct diagnosis *diagnosis)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_diagnosis(&output.json, diagnosis);
    else
        report_diagnosis(&output.text, terminal_style(), diagnosis);
    output_end(&output);
    return verdict_exit_code(diagnosis->outcome.verdict);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code = COMMAND_FAILED;
    if (read_suite_of_one(arguments, &suite, error)) {
        struct diagnosis diagnosis;
        keep_output_away(arguments, &suite.launch);
        check_suite(&suite, option_given(arguments, "rollback"), &diagnosis);
        code = print_diagnosis(arguments, &diagnosis);
        diagnosis_free(&diagnosis);
    }
    suite_free(&suite);
    return code;
}

const struct command check_command = {
    .name = "check",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find out why a game is not deterministic",
    .details = "Replays the trace's inputs several times, changing one thing at a time, and names "
               "each cause with its first frame and field: heap, stack, process, global, save, "
               "fp_mode or pilot. The exit code is 1 if there is any.",
    .example = "retick check game.rtk --game build/pong.so",
    .options = {options, comparing_options, running_options},
    .run = run,
};
