#include "replay/debug.h"

#include <signal.h>
#include <stdio.h>

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "frame",
     .argument = "N",
     .help = "Stop as this frame begins; 0 is create(). By default, the first that differs."},
    GAME_OPTION,
    {.name = "baseline",
     .argument = "MODULE",
     .help = "Stop at the write at which the game first parts from this build, as why finds it."},
    {.name = "debugger",
     .argument = "'COMMAND'",
     .help = "Run this instead of gdb. It must take gdb's options, as in 'gdb -tui'."},
    {0},
};

/* Tells on stderr what there is to look for. */
static bool find_frame(struct job *job, struct outcome *outcome, uint64_t *frame,
                       struct error *error)
{
    debug_find_frame(job, outcome);
    if (!outcome->first.found && outcome->message)
        return fail_as(error, outcome->verdict, "%s: %s", outcome->path, outcome->message);
    if (!outcome->first.found)
        return fail(error, "%s matches, so say where to stop with --frame N", outcome->path);

    struct buffer report = {0};
    report_outcome(&report, (struct report_style){0}, outcome);
    fputs(buffer_text(&report), stderr);
    buffer_free(&report);
    *frame = outcome->first.frame;
    return true;
}

static bool find_write(struct job *job, const struct modules *baseline, struct origins *origins,
                       struct debug_options *debug_options, struct error *error)
{
    why_explain_job(job, baseline, &job->suite->modules, origins);
    struct buffer report = {0};
    report_origins(&report, (struct report_style){0}, origins);
    fputs(buffer_text(&report), stderr);
    buffer_free(&report);
    if (origins->count == 0)
        return fail(error, "no origin was found, so say where to stop with --frame N");

    debug_aim_at(debug_options, origins->items, baseline);
    if (debug_options->modules)
        print_message("retick: only the baseline changes that value, so this is the baseline");
    return true;
}

static bool debug(const struct arguments *arguments, struct suite *suite,
                  struct debug_options *debug_options, struct error *error)
{
    struct job job;
    struct outcome outcome = {0};
    bool good = job_open(&job, suite, &suite->entries[0], &outcome) ||
                fail_as(error, outcome.verdict, "%s: %s", outcome.path, outcome.message);
    struct modules baseline = {0};
    struct origins origins = {0};
    if (good && option_given(arguments, "baseline"))
        good = (!option_given(arguments, "frame") ||
                fail(error, "give --frame or --baseline, not both")) &&
               read_modules(arguments, "baseline", suite->launch, &baseline, error) &&
               find_write(&job, &baseline, &origins, debug_options, error);
    else if (good && !option_given(arguments, "frame"))
        good = find_frame(&job, &outcome, &debug_options->frame, error);

    /* Ctrl-C is for the debugger. */
    signal(SIGINT, SIG_IGN);
    good = good && debug_job(&job, debug_options, error);
    origins_free(&origins);
    modules_free(&baseline);
    outcome_free(&outcome);
    job_close(&job);
    return good;
}

static int run(const struct arguments *arguments, struct error *error)
{
    const char *debugger = option_text(arguments, "debugger");
    struct debug_options debug_options = {.debugger = debugger ? debugger : "gdb",
                                          .keeps_stdout = !arguments->json};
    struct suite suite;
    bool good = read_suite_of_one(arguments, &suite, error) &&
                option_natural(arguments, "frame", 0, MAX_FRAME, &debug_options.frame, error);
    suite.progress = NULL;
    good = good && debug(arguments, &suite, &debug_options, error);
    suite_free(&suite);
    if (!good)
        return COMMAND_FAILED;

    struct output output;
    output_begin(&output, arguments);
    if (output.is_json)
        write_natural(&output.json, "frame", debug_options.frame);
    output_end(&output);
    return EXIT_SUCCESS;
}

const struct command debug_command = {
    .name = "debug",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Replay a trace under gdb, and stop as a frame begins",
    .details = "gdb stops in the game's step(), or first in its pilot() if the trace has that on. "
               "With --baseline, it stops just after the write that went wrong. "
               "From there the replay goes on as you step or continue.",
    .example = "retick debug game.rtk --game build/pong.so\n"
               "retick debug game.rtk --game build/pong.so --baseline old/pong.so\n"
               "retick debug game.rtk --frame 1412",
    .options = {options, comparing_options, running_options},
    .run = run,
};
