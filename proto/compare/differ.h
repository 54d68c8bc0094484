/* Keeps the score of a comparison between a recorded run and an actual one, which may have another
 * schema: what differed first, what followed, and how far all was compared. It is given rows, and
 * digest_check.h adds what digests tell. */
#ifndef COMPARE_DIFFER_H
#define COMPARE_DIFFER_H

#include "pair.h"

enum run_side {
    SIDE_RECORDED,
    SIDE_ACTUAL,
};

struct differ_options {
    const struct rules *rules;
    bool compare_inputs;      /* in a replay they are the same by construction */
    bool doubt_is_difference; /* as of a digest that differs where a rule might allow that */
    uint64_t first_frame;
    struct excuser excuser; /* only where both sides have rows */
};

/* It must stay where it is. */
struct differ {
    struct differ_options options;
    struct schema recorded; /* with the renames applied */
    struct schema actual;
    struct pair *pairs; /* for each recorded channel */
    struct texts notes;
    bool looking_for_rows;
    uint64_t next_frame; /* every selected value before this one has been compared */
    char *undecided;     /* what digests could not settle, or NULL */
};

/* It borrows the rules. It fails, with nothing to free, if they leave nothing to compare. */
bool differ_init(struct differ *differ, const struct schema *recorded, const struct schema *actual,
                 struct differ_options options, struct error *error);
void differ_free(struct differ *differ);

static inline const struct channel *pair_channel(const struct pair *pair, enum run_side side)
{
    return side == SIDE_RECORDED ? pair->recorded : pair->actual;
}

/* Lets the rules that ask for certain rows see a frame. */
void differ_observe(struct differ *differ, enum run_side side, const struct frame *frame);

/* For two lean traces, where such rules see no rows. Equal digests cover any row. */
void differ_assume_rows(struct differ *differ);

/* Every pair has been compared in these frames. */
void differ_cover(struct differ *differ, uint64_t first, uint64_t last);

/* Keeps the first reason why something can be called neither equal nor different. */
PRINTF_LIKE(2) void differ_leave_undecided(struct differ *differ, const char *format, ...);

bool differ_has_found(const struct differ *differ);

/* Moves the findings into an outcome. Both runs completed the frames up to `reached`. */
void differ_report(struct differ *differ, uint64_t reached, struct outcome *outcome);

/* After that, and once the outcome has how the runs ended: if nothing is wrong, it becomes a match,
 * or an error where less was compared than a match would claim. */
void differ_judge(const struct differ *differ, struct outcome *outcome);

#endif
