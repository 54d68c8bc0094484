/* Results in the forms that CI services read. */
#ifndef REPORT_CI_H
#define REPORT_CI_H

#include "report.h"

/* A JUnit document with a test case for each trace. A game that behaves differently or badly is a
 * failure, and a trace that could not be judged is an error. */
void report_junit(struct buffer *out, const struct results *results);

/* A GitHub Actions workflow command for each trace that does not match. Paths below the workspace,
 * which may be NULL, are given from there, so that they link to the files. */
void report_annotations(struct buffer *out, const struct results *results, const char *workspace);

#endif
