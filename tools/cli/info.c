#include "replay/inspect/info.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"

static int run(const struct arguments *arguments, struct error *error)
{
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
    .run = run,
};
