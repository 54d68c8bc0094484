/* Pages that show traces: one run, or two side by side. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "page.h"

struct view_options {
    bool may_run; /* the game, for the outputs that a lean trace lacks */
};

/* What the page came to hold. Zeroed is empty; free the notes. */
struct view_summary {
    struct coverage coverage;
    struct texts notes;
    bool has_lean; /* only then is there a game to run */
};

/* The suite has just the one trace. */
bool view_trace(struct page *page, struct suite *suite, struct view_options options,
                struct view_summary *summary, struct error *error);

/* The suite has two, and the results are those of diff_suite(). If this fails the page still has
 * the verdict, and says why it has no replay. */
bool view_diff(struct page *page, struct suite *suite, const struct results *results,
               struct view_options options, struct view_summary *summary, struct error *error);

/* That page as a file, for a command that runs no game. Failing to write it becomes part of the
 * results. */
void save_diff_page(const struct page_request *request, struct suite *suite,
                    struct results *results);

#endif
