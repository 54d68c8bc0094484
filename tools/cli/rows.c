#include "replay/inspect/packed_rows.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    {.name = "frames", .argument = "A..B", .help = "Write these frames, both ends included."},
    {.name = "changes", .help = "Write a held channel only at the first frame and as it changes."},
    {0},
};

static int run(const struct arguments *arguments, struct error *error)
{
    struct packed_rows_options wanted = {
        .channel = arguments->operand_count > 1 ? arguments->operands[1] : NULL,
        .last_frame = MAX_FRAME,
        .changes_only = option_given(arguments, "changes"),
    };
    struct trace *trace = NULL;
    int code = COMMAND_FAILED;

    if (option_range(arguments, "frames", &wanted.first_frame, &wanted.last_frame, error))
        trace = open_operand(arguments->operands[0], error);

    if (trace &&
        (packed_rows_write(stdout, trace, &wanted, error) || fail_in(error, "%s", trace->path)))
        code = mention_flaw(trace);
    trace_close(trace);
    return code;
}

const struct command rows_command = {
    .name = "rows",
    .operands = "TRACE [CHANNEL]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Write a channel's rows in binary, for another program",
    .details = "First comes a line of JSON that describes the trace, and then each row with its "
               "frame. retick.read() in Python makes NumPy arrays of this.",
    .example = "retick rows game.rtk ball --frames 100..200 > ball.bin",
    .options = {options},
    .run = run,
};
