#include "replay/verify/diff.h"

#include "commands.h"
#include "page_options.h"
#include "replay/view/view.h"
#include "shared_options.h"
#include "terminal.h"

static const struct option_spec options[] = {
    FIRST_OPTION,
    HTML_OPTION,
    PAGE_FRAMES_OPTION,
    {0},
};

static int run(const struct arguments *arguments, struct error *error)
{
    struct suite suite;
    struct page_request page = {0};
    int code = COMMAND_FAILED;
    if (read_suite(arguments, &suite, error) &&
        read_page_request(arguments, "diff", "html", &page, error) &&
        (suite.count == 2 || fail(error, "diff takes two traces, not folders"))) {
        struct results results;
        struct report_style style = terminal_style();
        style.expected = "first";
        style.actual = "second";

        diff_suite(&suite, option_given(arguments, "first"), &results);
        if (page.path)
            save_diff_page(&page, &suite, &results);
        code = print_results(arguments, style, &results);
        results_free(&results);
    }
    page_request_free(&page);
    suite_free(&suite);
    return code;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "TRACE TRACE",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compare two traces, without running the game",
    .details = "In JSON, the first trace's values are \"expected\" and the second's \"actual\".",
    .example = "retick diff before.rtk after.rtk --only ball",
    .options = {options, comparing_options},
    .run = run,
};
