#include "commands.h"
#include "replay/inspect/query_formats.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    {.name = "format",
     .argument = "table|jsonl|csv",
     .help = "By default a table; with --json, one object with the columns and the rows."},
    {0},
};

static bool read_format(const struct arguments *arguments, enum query_format *format,
                        struct error *error)
{
    static const char *const names[] = {
        [QUERY_AS_TABLE] = "table", [QUERY_AS_JSON_LINES] = "jsonl", [QUERY_AS_CSV] = "csv"};
    size_t choice = arguments->json ? QUERY_AS_JSON : QUERY_AS_TABLE;
    bool good = option_choice(arguments, "format", names, COUNT_OF(names), &choice, error);
    *format = (enum query_format)choice;
    return good;
}

static int run(const struct arguments *arguments, struct error *error)
{
    enum query_format format;
    struct trace *trace =
        read_format(arguments, &format, error) ? open_operand(arguments->operands[0], error) : NULL;
    if (!trace)
        return COMMAND_FAILED;

    struct query *query = query_open(trace, arguments->operands[1], error);
    int code = COMMAND_FAILED;
    if (query && query_write(stdout, query, format, error)) {
        fflush(stdout);
        code = mention_flaw(trace);
    } else if (error->verdict != VERDICT_ERROR) {
        error_locate(error, "%s", trace->path);
    }

    query_close(query);
    trace_close(trace);
    return code;
}

const struct command sql_command = {
    .name = "sql",
    .operands = "TRACE QUERY",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Query a trace with SQL",
    .details = "Each channel is a table, with `frame` and a column for each field. An array of up "
               "to 16 values has a column for each, as in position_0. retick info lists them. The "
               "dialect is SQLite's.",
    .example = "retick sql game.rtk 'select id, max(speed) from ball group by id'\n"
               "retick sql game.rtk 'select * from ball where frame < 100' --format csv",
    .options = {options},
    .run = run,
};
