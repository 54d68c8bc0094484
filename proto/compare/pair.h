/* One recorded channel beside the same channel now, and a tally of where they differ. */
#ifndef COMPARE_PAIR_H
#define COMPARE_PAIR_H

#include "converter.h"
#include "outcome.h"
#include "selection.h"

#define NO_ROW UINT32_MAX

/* A value that differs; or, without a field, a row that only one side has. */
struct mismatch {
    uint32_t recorded_row;     /* or NO_ROW */
    uint32_t actual_row;       /* among the rows as they were given, or NO_ROW */
    const struct field *field; /* of the recorded channel */
    uint32_t index;
};

struct pair {
    const struct channel *recorded;
    const struct channel *actual; /* NULL if it was removed, or is not compared */
    bool selected;
    bool lacks_something; /* and so differs in every frame */
    struct selection selection;
    struct converter converter; /* from actual to recorded */

    struct channel_outcome tally;
    const struct field *first_field;
    bool differs;        /* in the last frame given */
    uint64_t next_frame; /* after that one */

    /* For the caller to set. It hears of each difference, unless held rows are as they were. */
    void (*listen)(void *listener, struct mismatch mismatch);
    void *listener;
};

/* Compares one frame. Frames come in order, and those in which nothing differs may be left out. */
void pair_compare(struct pair *pair, uint64_t frame, const struct rows *recorded,
                  const struct rows *actual);

/* By its digest, a field differs somewhere in these frames. */
void pair_differs_within(struct pair *pair, const struct field *field, uint64_t first,
                         uint64_t last);

/* A part of the schema is gone. This counts as a difference in every frame. */
void pair_lacks(struct pair *pair, const char *path);

#endif
