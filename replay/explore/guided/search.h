/* The loop of a guided search: plan a visit to a cell, make it on some thread, and take what it
 * found into the archive.
 *
 * Visits are taken in strictly by their numbers, and each is planned just as the one a fixed number
 * before it has been. So the search is the same however its threads run, and however many there
 * are.
 */
#ifndef GUIDED_SEARCH_H
#define GUIDED_SEARCH_H

#include "folder.h"

/* It borrows all of these, and adds to the keeper's result. */
struct search_setup {
    struct folder *folder;
    double began; /* by clock_seconds() */
    bool shuns_snapshots;
};

/* The folder is open, and its starts are still pending. NOT_REPEATED means that snapshots led the
 * search to states that the game cannot get to. It is then to be begun again without them. */
enum keeping search_run(const struct search_setup *setup, struct error *error);

#endif
