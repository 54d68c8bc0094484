/* Compares the frames that two sources are at, by rows where both have them, and else by digests.
 * lockstep.h moves the sources, and is what commands use. */
#ifndef PLAYBACK_COMPARER_H
#define PLAYBACK_COMPARER_H

#include "compare/digest_check.h"
#include "source.h"

/* It must stay where it is. */
struct comparer {
    struct differ differ;
    struct source *sources[2];  /* by enum run_side */
    struct digest_check *check; /* NULL unless one side goes by digests, and the other by rows */
    enum run_side rows_side;    /* a side that has all its rows, if either has */
    bool both_lean;
};

/* It borrows the sources. On failure there is nothing to close. */
bool comparer_open(struct comparer *comparer, struct source *recorded, struct source *actual,
                   struct differ_options options, struct error *error);
void comparer_close(struct comparer *comparer);

/* For a frame that both have completed. It fails only if a trace cannot be read. */
bool comparer_add_frame(struct comparer *comparer, struct error *error);

/* Once there are no more of those. If both are at a frame that either left unfinished, its inputs
 * are compared. */
bool comparer_finish(struct comparer *comparer, bool at_unfinished_frame, struct error *error);

#endif
