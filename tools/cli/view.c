#include "replay/view/view.h"

#include <inttypes.h>

#include "commands.h"
#include "page_options.h"
#include "replay/play/watch.h"
#include "replay/suite/unused_options.h"
#include "replay/verify/diff.h"
#include "screen_options.h"
#include "shared_options.h"
#include "terminal.h"
#include "text/escape.h"
#include "text/message.h"

static const struct option_spec options[] = {
    {.name = "output", .letter = 'o', .argument = "FILE.html", .help = "Write the page here."},
    PAGE_FRAMES_OPTION,
    GAME_OPTION,
    {0},
};

static const struct option_spec live_options[] = {
    {.name = "live",
     .help = "Watch a session of retickd in the browser instead. The operand is its id or name."},
    {.name = "socket", .argument = "PATH", .help = "With --live: the daemon's socket."},
    {0},
};

static void describe(struct buffer *out, const struct page *page,
                     const struct view_summary *summary)
{
    struct excerpt excerpt = summary->coverage.excerpt;
    print_plain(out, "%s: frames %" PRIu64 " to %" PRIu64, page->file.path, excerpt.window.first,
                excerpt.window.last);
    if (excerpt.stride)
        buffer_print(out, " in full, and one in %" PRIu64 " of the others", excerpt.stride);
    if (excerpt.window.first > 0 || excerpt.window.last < summary->coverage.last_frame)
        buffer_print(out, ", of 0 to %" PRIu64, summary->coverage.last_frame);
    buffer_print(out, " (%.1f MB)\n", (double)page->text.size / 1e6);
}

static void print_summary(const struct arguments *arguments, const struct page *page,
                          const struct view_summary *summary)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_text(&output.json, "path", page->file.path);
        write_natural(&output.json, "bytes", page->text.size);
        write_natural(&output.json, "frames", summary->coverage.last_frame);
        write_natural(&output.json, "first_frame", summary->coverage.excerpt.window.first);
        write_natural(&output.json, "last_frame", summary->coverage.excerpt.window.last);
        write_natural(&output.json, "stride", summary->coverage.excerpt.stride);
        write_texts(&output.json, "notes", &summary->notes);
    } else {
        describe(&output.text, page, summary);
    }
    output_end(&output);

    for (size_t i = 0; !arguments->json && i < summary->notes.count; i++)
        print_message("retick: %s", summary->notes.items[i]);
}

static bool view_two(struct page *page, struct suite *suite, struct view_options wanted,
                     struct view_summary *summary, struct error *error)
{
    struct results results;
    diff_suite(suite, false, &results);
    bool shown = view_diff(page, suite, &results, wanted, summary, error);
    results_free(&results);
    return shown;
}

static void note_idle(const struct arguments *arguments, const struct option_spec *specs,
                      const char *reason, struct texts *notes)
{
    for (const struct option_spec *spec = specs; spec->name; spec++) {
        if (option_given(arguments, spec->name))
            texts_add(notes, "--%s has no effect: %s", spec->name, reason);
    }
}

static void note_idle_options(const struct arguments *arguments, const struct suite *suite,
                              struct view_summary *summary)
{
    static const struct option_spec game_options[] = {GAME_OPTION, {0}};
    static const char not_run[] = "a full trace is shown as it was recorded, without running the "
                                  "game. retick verify --html shows what the game does now";
    struct error spare;
    note_idle(arguments, live_options, "it is for --live", &summary->notes);
    note_idle(arguments, serving_options, "it is for --live", &summary->notes);
    if (!summary->has_lean) {
        note_idle(arguments, game_options, not_run, &summary->notes);
        note_idle(arguments, running_options, not_run, &summary->notes);
    } else if (!modules_all_used(&suite->modules, &spare)) {
        texts_add(&summary->notes, "%s", spare.message);
    }
    if (!summary->has_lean && suite->count == 1)
        note_idle(arguments, comparing_options, "with one full trace there is nothing to compare",
                  &summary->notes);
}

static int write_page(const struct arguments *arguments, struct suite *suite,
                      const struct page_request *request, struct error *error)
{
    struct view_options wanted = {.may_run = true};
    struct page page;
    if (!page_open(&page, request, error))
        return COMMAND_FAILED;

    struct view_summary summary = {0};
    bool written =
        (suite->count == 1 ? view_trace : view_two)(&page, suite, wanted, &summary, error) &&
        suite_check_patterns(suite, false, error) && suite_check_assignments(suite, error) &&
        page_finish(&page, error);
    note_idle_options(arguments, suite, &summary);
    if (written)
        print_summary(arguments, &page, &summary);

    texts_free(&summary.notes);
    page_close(&page);
    if (!written)
        return COMMAND_FAILED;
    return summary.coverage.damaged ? verdict_exit_code(VERDICT_DAMAGED) : EXIT_SUCCESS;
}

static bool watch(const struct arguments *arguments, struct error *error)
{
    const struct option_spec *idle[] = {options, comparing_options, running_options};
    struct texts notes = {0};
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        note_idle(arguments, idle[i], "--live only shows a session", &notes);
    for (size_t i = 0; i < notes.count; i++)
        print_message("retick: %s", notes.items[i]);
    texts_free(&notes);

    struct screen_options screen;
    return (arguments->operand_count == 1 || fail(error, "--live takes one session")) &&
           read_screen_options(arguments, &screen, error) &&
           watch_session(arguments->operands[0], option_text(arguments, "socket"), &screen, error);
}

static int run(const struct arguments *arguments, struct error *error)
{
    if (option_given(arguments, "live"))
        return watch(arguments, error) ? EXIT_SUCCESS : COMMAND_FAILED;
    if (!option_given(arguments, "output")) {
        error_set(error, VERDICT_ERROR, "view needs -o FILE.html, or --live");
        return COMMAND_FAILED;
    }

    struct suite suite;
    struct page_request request = {0};
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error) &&
        read_page_request(arguments, "view", "output", &request, error) &&
        (suite.count == arguments->operand_count ||
         fail(error, "view takes one trace or two; for a folder, use verify --html")))
        code = write_page(arguments, &suite, &request, error);
    page_request_free(&request);
    suite_free(&suite);
    return code;
}

const struct command view_command = {
    .name = "view",
    .operands = "TRACE [TRACE]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Write a page that plays a trace, or two side by side",
    .details = "The page is one file of under 20 MB, and needs no server or network. With two "
               "traces it shows the first as a ghost, and opens at their first difference. A lean "
               "trace is replayed, since it holds no outputs.",
    .example = "retick view game.rtk -o game.html\n"
               "retick view before.rtk after.rtk -o diff.html --frames 1200..1800\n"
               "retick view --live 1",
    .options = {options, comparing_options, running_options, live_options, serving_options},
    .run = run,
};
