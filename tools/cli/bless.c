#include "replay/bless.h"

#include "commands.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    GAME_OPTION,
    {.name = "dry-run", .help = "Say what would move, but rewrite nothing."},
    {.name = "repilot", .help = "Let the pilot drive again, instead of keeping what it did."},
    {0},
};

static const char *const blessing_names[] = {
    [BLESSING_REFUSED] = "refused",
    [BLESSING_UNCHANGED] = "unchanged",
    [BLESSING_REWRITTEN] = "blessed",
};

static void report_blessing(struct buffer *out, const struct outcome *outcome,
                            enum blessing blessing, bool dry_run)
{
    report_headline(out, terminal_style(), outcome);
    buffer_add_text(out, dry_run && blessing == BLESSING_REWRITTEN ? "; would be " : "; ");
    report_word(out, terminal_style(), TONE_STRONG, blessing_names[blessing]);
    buffer_add_char(out, '\n');
    report_details(out, terminal_style(), outcome);
}

static void write_blessings(struct json_writer *json, const struct results *results,
                            const enum blessing *blessings, enum verdict verdict)
{
    write_text(json, "verdict", verdict_name(verdict));
    if (results->message)
        write_text(json, "message", results->message);

    write_array(json, "traces");
    for (size_t i = 0; i < results->count; i++) {
        write_object(json, NULL);
        write_outcome(json, &results->outcomes[i]);
        write_text(json, "action", blessing_names[blessings[i]]);
        write_end(json);
    }
    write_end(json);
}

static int print_blessings(const struct arguments *arguments, const struct results *results,
                           const enum blessing *blessings)
{
    /* Only a refusal counts against it. */
    enum verdict verdict = results->message ? VERDICT_ERROR : VERDICT_MATCH;
    for (size_t i = 0; i < results->count; i++) {
        if (blessings[i] == BLESSING_REFUSED)
            verdict = verdict_worst(verdict, results->outcomes[i].verdict);
    }

    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_blessings(&output.json, results, blessings, verdict);
        write_bool(&output.json, "dry_run", option_given(arguments, "dry-run"));
    }
    for (size_t i = 0; !output.is_json && i < results->count; i++)
        report_blessing(&output.text, &results->outcomes[i], blessings[i],
                        option_given(arguments, "dry-run"));
    output_end(&output);

    if (results->message)
        print_message("retick: %s", results->message);
    return verdict_exit_code(verdict);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error)) {
        struct bless_options wanted = {option_given(arguments, "dry-run"),
                                       option_given(arguments, "repilot")};
        struct results results;
        enum blessing *blessings = allocate(suite.count, sizeof *blessings);
        bless_suite(&suite, &wanted, &results, blessings);
        code = print_blessings(arguments, &results, blessings);
        results_free(&results);
        free(blessings);
    }
    suite_free(&suite);
    return code;
}

const struct command bless_command = {
    .name = "bless",
    .operands = "TRACE|DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Accept a change: keep each trace's inputs, and record the rest anew",
    .details =
        "A trace that matches stays byte for byte, unless the schema has changed. One is "
        "refused, and left as it was, if the game crashes, ends earlier or does not repeat itself.",
    .example = "retick bless traces/ --game build/pong.so --dry-run",
    .options = {options, comparing_options, running_options},
    .run = run,
};
