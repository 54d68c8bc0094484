/* The reports on a run of a suite, for verify and for merge. */
#ifndef CLI_SUITE_REPORT_H
#define CLI_SUITE_REPORT_H

#include "options/options.h"
#include "replay/suite/results.h"

#define JUNIT_OPTION                                                                        \
    {                                                                                       \
        .name = "junit", .argument = "FILE", .help = "Also write the results as JUnit XML." \
    }

/* Writes the file for --junit, if that was given. Failing to becomes part of the results. */
void save_junit(const struct arguments *arguments, struct results *results);

/* Prints the results with their summary, and under GitHub Actions with annotations. */
void print_suite(const struct arguments *arguments, const struct results *results);

#endif
