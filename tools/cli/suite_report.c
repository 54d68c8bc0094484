#include "suite_report.h"

#include <stdio.h>

#include "files/folders.h"
#include "files/staged_file.h"
#include "replay/report/ci.h"
#include "replay/report/summary.h"
#include "terminal.h"
#include "text/message.h"

static void save(const char *path, struct buffer *document, struct results *results)
{
    struct error error;
    if (!replace_file(path, document->data, document->size, &error))
        results_fail(results, &error);
    buffer_free(document);
}

void save_junit(const struct arguments *arguments, struct results *results)
{
    struct buffer document = {0};
    if (option_given(arguments, "junit")) {
        report_junit(&document, results);
        save(option_text(arguments, "junit"), &document, results);
    }
}

void save_markdown(const struct arguments *arguments, struct markdown_options options,
                   struct results *results)
{
    struct buffer document = {0};
    if (option_given(arguments, "markdown")) {
        report_markdown(&document, results, options);
        save(option_text(arguments, "markdown"), &document, results);
    }
}

/* GitHub reads both streams, so JSON can have stdout to itself. */
static void print_annotations(const struct results *results, FILE *stream)
{
    const char *on_github = getenv("GITHUB_ACTIONS");
    if (!on_github || strcmp(on_github, "true") != 0)
        return;

    struct buffer commands = {0};
    report_annotations(&commands, results, getenv("GITHUB_WORKSPACE"));
    fputs(buffer_text(&commands), stream);
    buffer_free(&commands);
}

void print_suite(const struct arguments *arguments, const struct results *results)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_results(&output.json, results);
        write_groups(&output.json, results);
    } else {
        report_results(&output.text, terminal_style(), results);
        report_groups(&output.text, terminal_style(), results);
    }
    output_end(&output);

    print_annotations(results, arguments->json ? stderr : stdout);
    if (results->message)
        print_message("retick: %s", results->message);
}
