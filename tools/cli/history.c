#include "replay/catalog/history.h"

#include "commands.h"
#include "terminal.h"

static const struct option_spec options[] = {
    {.name = "db",
     .argument = "FILE",
     .help = "Read this catalog. By default retick/catalog.db in the user's cache folder."},
    {0},
};

static int run(const struct arguments *arguments, struct error *error)
{
    const char *only = arguments->operand_count ? arguments->operands[0] : NULL;
    struct catalog *catalog = catalog_open(option_text(arguments, "db"), CATALOG_READ, error);
    struct history history = {0};
    bool read = catalog && history_read(&history, catalog, only, error);
    catalog_close(catalog);

    if (read) {
        struct output output;
        output_begin(&output, arguments);
        if (output.is_json)
            history_write(&output.json, &history);
        else
            history_report(&output.text, terminal_style(), &history, only && history.count == 1);
        output_end(&output);
    }
    history_free(&history);
    return read ? EXIT_SUCCESS : COMMAND_FAILED;
}

const struct command history_command = {
    .name = "history",
    .operands = "[TRACE|DIR]",
    .max_operands = 1,
    .summary = "Show when each trace began to fail",
    .details = "It reads the catalog in which verify notes every run. For one trace, it shows each "
               "change of its verdict.",
    .example = "retick history traces/\n"
               "retick history traces/rail.rtk --db nightly.db",
    .options = {options},
    .run = run,
};
