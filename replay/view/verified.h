/* The page of a verified suite: every verdict, and replays of the traces that went wrong. */
#ifndef VIEW_VERIFIED_H
#define VIEW_VERIFIED_H

#include "page.h"
#include "replay/suite/results.h"
#include "replay/suite/suite.h"

/* The results are those of verify_suite(), with the same baseline. The traces that get a replay are
 * run again. Failing to write the file becomes part of the results. */
void save_verified_page(const struct page_request *request, struct suite *suite,
                        const struct modules *baseline, struct results *results);

#endif
