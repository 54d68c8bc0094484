#include "commands.h"
#include "os/descriptors.h"
#include "replay/inspect/corpus_query.h"
#include "replay/inspect/query_formats.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "format",
     .argument = "table|jsonl|csv",
     .help = "By default a table; with --json, one object with the columns and the rows."},
    GAME_OPTION,
    JOBS_OPTION,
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

static int write_result(struct corpus_query *corpus, enum query_format format, struct error *error)
{
    progress_hide();
    if (!query_write(stdout, corpus->query, format, error))
        return COMMAND_FAILED;

    int code = EXIT_SUCCESS;
    fflush(stdout);
    for (size_t i = 0; i < corpus->notes.count; i++)
        print_message("retick: %s", corpus->notes.items[i]);
    for (size_t i = 0; i < corpus->count; i++)
        code |= mention_flaw(corpus->jobs[i].trace);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct arguments of_traces = *arguments;
    const char *text = arguments->operands[--of_traces.operand_count];
    struct suite suite;
    enum query_format format;
    unsigned jobs;
    int code = COMMAND_FAILED;

    if (read_suite(&of_traces, &suite, error) && read_format(arguments, &format, error) &&
        read_jobs(arguments, &jobs, error)) {
        struct corpus_query corpus;
        bool is_corpus = suite.count > 1 || strcmp(suite.entries[0].path, *of_traces.operands) != 0;
        descriptors_raise_limit();
        if (corpus_query_open(&corpus, &suite, is_corpus, jobs, text, error))
            code = write_result(&corpus, format, error);
        if (code == COMMAND_FAILED && corpus.query && !is_corpus && error->verdict != VERDICT_ERROR)
            error_locate(error, "%s", suite.entries[0].path);
        suite.progress = NULL;
        corpus_query_close(&corpus);
    }
    suite_free(&suite);
    return code;
}

const struct command sql_command = {
    .name = "sql",
    .operands = "TRACE|DIR... QUERY",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .summary = "Query traces with SQL",
    .details =
        "Each channel is a table, with `frame` and a column for each field. An array of up "
        "to 16 values has a column for each, as in position_0. retick info lists them. The "
        "dialect is SQLite's. Over several traces, each table has the column `trace` too, and the "
        "table `traces` has their seeds, settings and ends. Lean traces are replayed.",
    .example = "retick sql game.rtk 'select id, max(speed) from ball group by id'\n"
               "retick sql game.rtk 'select * from ball where frame < 100' --format csv\n"
               "retick sql traces/ 'select trace, median(speed) from ball group by trace'",
    .options = {options, running_options},
    .run = run,
};
