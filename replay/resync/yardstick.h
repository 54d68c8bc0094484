/* How much rounding alone can do to each published field of a game in one frame, and so whether a
 * difference between two builds is more than that.
 *
 * It learns from runs of the old build in other rounding modes. Then it is shown the new build. */
#ifndef RESYNC_YARDSTICK_H
#define RESYNC_YARDSTICK_H

#include "compare/pair.h"

/* A difference is a change once it is this many times what rounding was seen to do. */
#define YARDSTICK_MARGIN 8

struct yardstick {
    struct field_gauge **channels; /* of the old build: one for each field, and one for the rows */
    uint32_t *field_counts;
    uint32_t channel_count;
    struct buffer flip_frames;
};

void yardstick_init(struct yardstick *yardstick, const struct schema *schema);
void yardstick_free(struct yardstick *yardstick);

/* Each excuses every difference, and takes note of it. Call yardstick_end_run() after each run that
 * it learns from. */
struct excuser yardstick_learner(struct yardstick *yardstick);
struct excuser yardstick_examiner(struct yardstick *yardstick);
void yardstick_end_run(struct yardstick *yardstick);

/* Whether rounding tipped any threshold in that frame. */
bool yardstick_flipped_in(const struct yardstick *yardstick, uint64_t frame);

/* Whether the run that was examined has changed in any field. */
bool yardstick_finds_change(const struct yardstick *yardstick);

/* For that same run again: excuses all but the changes. */
struct excuser yardstick_filter(struct yardstick *yardstick);

/* For any run: excuses only floats that are as near as rounding leaves them. */
struct excuser yardstick_float_filter(struct yardstick *yardstick);

#endif
