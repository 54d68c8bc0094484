/* Results as Markdown, for a pull request or a job's summary. */
#ifndef REPORT_MARKDOWN_H
#define REPORT_MARKDOWN_H

#include "report.h"

/* It borrows its texts. */
struct markdown_options {
    const char *command;
    struct report_style style;

    /* For bless, or else NULL: in place of the count of verdicts; and what was done with each. */
    const char *counts;
    const char *const *actions;
};

/* A heading, a table of the traces that have anything to tell, and their reports, folded. It stays
 * under the 65,536 characters that GitHub allows a comment, and says what it leaves out. */
void report_markdown(struct buffer *out, const struct results *results,
                     struct markdown_options options);

#endif
