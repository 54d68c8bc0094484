/* One recorded channel beside the same channel now, and a tally of where they differ. */
#ifndef COMPARE_PAIR_H
#define COMPARE_PAIR_H

#include "outcome.h"
#include "row_matcher.h"

/* A value that differs; or, without a field, a row that only one side has. */
struct mismatch {
    uint32_t recorded_row;     /* or NO_ROW */
    uint32_t actual_row;       /* among the rows as they were given, or NO_ROW */
    const struct field *field; /* of the recorded channel */
    uint32_t index;
};

/* A difference, as an excuser is shown it. */
struct discrepancy {
    uint64_t frame;
    const struct channel *channel; /* the recorded one */
    const struct field *field;     /* NULL for a row that only one side has */

    /* Of floats; for a rotation, in degrees. Where there is no such measure, `apart` is NaN. */
    double apart;
    double size;       /* of the larger value */
    double last_digit; /* about what one rounding of that can do */
};

/* Is asked about each difference that the rules leave. One that it excuses does not count. Zeroed
 * excuses nothing. */
struct excuser {
    bool (*excuses)(void *context, const struct discrepancy *found);
    void *context;
};

struct pair {
    const struct channel *recorded;
    const struct channel *actual; /* NULL if it was removed, or is not compared */
    bool selected;
    bool lacks_something; /* and so differs in every frame */
    bool awaits_row;      /* only certain rows are selected, and none has been seen yet */
    bool ambiguous;       /* rows differ that were matched by a guess */
    bool guesses_count;   /* as differences, instead */
    bool undecided;       /* its digests differ, in a way that the rules may allow */
    struct selection selection;
    struct selection actual_selection; /* for rows whose key the recorded channel cannot hold */
    struct converter converter;        /* from actual to recorded */
    struct row_matcher matcher;
    struct excuser excuser;

    struct channel_outcome tally;
    const struct field *first_field;
    bool differs;        /* in the last frame given */
    uint64_t next_frame; /* after that one */
};

/* Makes `actual` the other side of a pair whose selection is ready. */
void pair_join(struct pair *pair, const struct channel *actual, const struct rules *rules);
void pair_free(struct pair *pair);

/* Hears of each value or row that differs. */
struct mismatch_listener {
    void (*hear)(void *context, struct mismatch mismatch);
    void *context;
};

/* Whether two frames' rows differ. This leaves the tally alone. */
bool pair_inspect(struct pair *pair, const struct rows *recorded, const struct rows *actual,
                  struct mismatch_listener listener);

/* Compares one frame. Frames come in order, and those in which nothing differs may be left out. */
void pair_compare(struct pair *pair, uint64_t frame, const struct rows *recorded,
                  const struct rows *actual);

/* By its digest, a field differs somewhere in these frames. */
void pair_differs_within(struct pair *pair, const struct field *field, uint64_t first,
                         uint64_t last);

/* A part of the schema is gone. This counts as a difference in every frame. */
void pair_lacks(struct pair *pair, const char *path);

#endif
