#include "replay/verify.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    GAME_OPTION,
    FIRST_OPTION,
    {0},
};

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error)) {
        struct results results;
        verify_suite(&suite, &(struct verify_options){option_given(arguments, "first")}, &results);
        code = print_results(arguments, terminal_style(), &results);
        results_free(&results);
    }
    suite_free(&suite);
    return code;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Run traces again, and say what changed",
    .details =
        "The exit code is 0 if all match, 1 if the game behaves differently or badly, and 2 if "
        "any trace could not be judged.",
    .example = "retick verify traces/\n"
               "retick verify game.rtk --game build/pong.so --tolerance 'ball.position=1e-6'",
    .options = {options, comparing_options, running_options},
    .run = run,
};
