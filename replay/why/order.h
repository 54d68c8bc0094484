/* Which of a frame's changes came about first. A wrong value spreads to many others within its
 * frame, and the first to go wrong is the nearest to the fault.
 *
 * The frame is run in both builds with watchpoints on four values at a time. Each value's writes
 * are laid side by side to see where they part, and the four are put in order by that. */
#ifndef WHY_ORDER_H
#define WHY_ORDER_H

#include "stage.h"

struct suspect {
    const struct change *change;
    bool is_watched;
    bool is_initial; /* it differs before frame 0 has begun */

    /* Where the two builds part. */
    struct parting {
        uint64_t hit;    /* that build's write there, counted from 1; or 0 if it has none */
        uint64_t word;   /* that it has from there on */
        uint64_t code;   /* of that write */
        size_t position; /* among the writes to all values that were last watched with it */
        bool wrote;      /* anywhere in the frame */
    } partings[SIDES];

    bool is_taken;
};

struct order {
    struct stage *stage;
    const struct comparison *comparison; /* after the stage's frame */
    struct suspect *suspects;
    size_t count;
    bool *precedes; /* count by count: what is known so far */
    uint64_t hits;  /* how many writes have been watched */

    bool has_failed; /* to watch, so that the changes come as they were given */
    struct error failure;
};

/* It borrows them all. Of many changes, it takes a few of each group. */
void order_open(struct order *order, struct stage *stage, const struct comparison *comparison);
void order_close(struct order *order);

/* The earliest that has not been taken yet, or NULL. */
const struct suspect *order_next(struct order *order);

/* The first difference of a change, as one build is to be watched for it. */
struct watched watched_part(const struct change *change, enum side side);

#endif
