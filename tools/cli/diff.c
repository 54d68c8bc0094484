#include "replay/verify/diff.h"

#include "commands.h"
#include "page_options.h"
#include "replay/view/view.h"
#include "shared_options.h"
#include "suite_report.h"
#include "terminal.h"
#include "text/message.h"

static const struct option_spec options[] = {
    FIRST_OPTION, HTML_OPTION, PAGE_FRAMES_OPTION, MARKDOWN_OPTION, {0},
};

/* Counts the traces of the first operand, if both are folders; and otherwise gives 0. */
static bool count_first_folder(const struct arguments *arguments, size_t *count,
                               struct error *error)
{
    struct texts paths[2] = {0};
    bool are_folders[2];
    for (int i = 0; i < 2; i++) {
        find_traces(&paths[i], arguments->operands[i], error);
        are_folders[i] =
            paths[i].count != 1 || strcmp(paths[i].items[0], arguments->operands[i]) != 0;
    }

    *count = are_folders[0] && are_folders[1] ? paths[0].count : 0;
    bool fits = *count > 0 || paths[0].count + paths[1].count == 2;
    texts_free(&paths[0]);
    texts_free(&paths[1]);
    return fits || fail(error, "diff takes two traces or two folders, not one of each");
}

static int diff(const struct arguments *arguments, struct suite *suite, size_t first_count,
                const struct page_request *page)
{
    struct results results;
    struct report_style style = terminal_style();
    style.expected = "first";
    style.actual = "second";

    bool first = option_given(arguments, "first");
    if (first_count > 0 && suite->count > 2)
        diff_folders(suite, arguments->operands, first_count, first, &results);
    else
        diff_suite(suite, first, &results);

    if (page->path && suite->count == 2)
        save_diff_page(page, suite, &results);
    else if (page->path)
        print_message("retick: --html has no effect on folders; give it two traces");
    save_markdown(arguments, (struct markdown_options){.command = "diff", .style = style},
                  &results);

    int code = print_results(arguments, style, &results);
    results_free(&results);
    return code;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct page_request page = {0};
    size_t first_count;
    bool ready = read_suite(arguments, &suite, error) &&
                 read_page_request(arguments, "diff", "html", &page, error) &&
                 count_first_folder(arguments, &first_count, error);
    int code = ready ? diff(arguments, &suite, first_count, &page) : COMMAND_FAILED;
    page_request_free(&page);
    suite_free(&suite);
    return code;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "TRACE|DIR TRACE|DIR",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compare two traces or folders, without running the game",
    .details = "In JSON, the first trace's values are \"expected\" and the second's \"actual\".",
    .example = "retick diff before.rtk after.rtk --only ball",
    .options = {options, comparing_options},
    .run = run,
};
