/* The reports on a run of a suite, in files and on the terminal. */
#ifndef CLI_SUITE_REPORT_H
#define CLI_SUITE_REPORT_H

#include "options/options.h"
#include "replay/report/markdown.h"

#define JUNIT_OPTION                                                                        \
    {                                                                                       \
        .name = "junit", .argument = "FILE", .help = "Also write the results as JUnit XML." \
    }

#define MARKDOWN_OPTION                                                                      \
    {                                                                                        \
        .name = "markdown", .argument = "FILE",                                              \
        .help = "Also write the results as Markdown, for a pull request or a job's summary." \
    }

/* Each writes the file for its option, if that was given. Failing to becomes part of the results.
 */
void save_markdown(const struct arguments *arguments, struct markdown_options options,
                   struct results *results);
void save_junit(const struct arguments *arguments, struct results *results);

/* Prints the results with their summary, and under GitHub Actions with annotations. */
void print_suite(const struct arguments *arguments, const struct results *results);

#endif
