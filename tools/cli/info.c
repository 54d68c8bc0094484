#include "replay/inspect/info.h"

#include "commands.h"
#include "replay/inspect/events.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "events",
     .help = "Tell the run instead: rare rows, changes of labels, and its end. The text is short "
             "and stable, for git diff. A lean trace is replayed."},
    GAME_OPTION,
    {0},
};

static int print_events(const struct arguments *arguments, struct job *job, struct error *error)
{
    struct texts lines = {0};
    bool told = events_tell(&lines, job, error) || fail_in(error, "%s", job->trace->path);
    if (told) {
        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            write_texts(&output.json, "events", &lines);
        for (size_t i = 0; !output.is_json && i < lines.count; i++)
            buffer_print(&output.text, "%s\n", lines.items[i]);
        output_end(&output);
    }
    for (size_t i = 0; i < job->suite->notes.count; i++)
        print_message("retick: %s", job->suite->notes.items[i]);
    texts_free(&lines);
    return told ? mention_flaw(job->trace) : COMMAND_FAILED;
}

static int run_events(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code = COMMAND_FAILED;
    if (read_suite_of_one(arguments, &suite, error)) {
        struct job job;
        struct outcome opening = {0};
        suite.progress = NULL;
        if (job_open(&job, &suite, &suite.entries[0], &opening))
            code = print_events(arguments, &job, error);
        else
            error_set(error, opening.verdict, "%s: %s", opening.path, opening.message);
        job_close(&job);
        outcome_free(&opening);
    }
    suite_free(&suite);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    if (option_given(arguments, "events"))
        return run_events(arguments, error);
    if (option_given(arguments, "game") || option_given(arguments, "set"))
        print_message("retick: --game and --set have no effect without --events");

    struct trace *trace = open_operand(arguments->operands[0], error);
    struct info info = {0};
    int code = COMMAND_FAILED;

    if (trace && (info_measure(&info, trace, error) || fail_in(error, "%s", trace->path))) {
        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            info_write(&output.json, &info);
        else
            info_report(&output.text, &info);
        output_end(&output);
        code = mention_flaw(trace);
    }
    info_free(&info);
    trace_close(trace);
    return code;
}

const struct command info_command = {
    .name = "info",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Tell what a trace holds",
    .example = "retick info game.rtk",
    .options = {options, running_options},
    .run = run,
};
