#include "replay/inspect/dump.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "only",
     .argument = "PATTERN",
     .repeats = true,
     .help = "Write nothing but this, as in ball or ball[3].position."},
    {.name = "ignore", .argument = "PATTERN", .repeats = true, .help = "Leave this out."},
    {.name = "frames", .argument = "A..B", .help = "Write these frames, both ends included."},
    {.name = "format",
     .argument = "table|jsonl|csv",
     .help = "By default a table; with --json, jsonl."},
    {0},
};

static bool read_format(const struct arguments *arguments, enum dump_format *format,
                        struct error *error)
{
    static const char *const names[] = {
        [DUMP_TABLE] = "table", [DUMP_JSON_LINES] = "jsonl", [DUMP_CSV] = "csv"};
    size_t choice = arguments->json ? DUMP_JSON_LINES : DUMP_TABLE;
    bool good = option_choice(arguments, "format", names, COUNT_OF(names), &choice, error);
    *format = (enum dump_format)choice;
    return good;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct rules rules = {0};
    struct dump_options wanted = {.rules = &rules, .last_frame = MAX_FRAME};
    struct trace *trace = NULL;
    int code = COMMAND_FAILED;

    if (read_rules(arguments, &rules, error) && read_format(arguments, &wanted.format, error) &&
        option_range(arguments, "frames", &wanted.first_frame, &wanted.last_frame, error))
        trace = open_operand(arguments->operands[0], error);

    if (trace && (dump_trace(stdout, trace, &wanted, error) || fail_in(error, "%s", trace->path))) {
        fflush(stdout);
        if (trace->header.lean && rules.count == 0)
            print_message("retick: %s is lean, so these are only its inputs", trace->path);
        code = mention_flaw(trace);
    }
    trace_close(trace);
    rules_free(&rules);
    return code;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write out the rows of a trace",
    .details =
        "A held channel is written at the first frame, and when it changes. Inputs dumped as "
        "jsonl can be edited and given to record --inputs.",
    .example = "retick dump game.rtk --only ball.position --frames 100..110\n"
               "retick dump game.rtk --only controls --format jsonl > moves.jsonl",
    .options = {options},
    .run = run,
};
