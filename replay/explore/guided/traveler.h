/* One thread's session, and how it gets to a step: by a snapshot, by a clone, or else by replaying
 * from frame 0. Which of those it was makes no difference to a game that keeps the contract. */
#ifndef GUIDED_TRAVELER_H
#define GUIDED_TRAVELER_H

#include "tree.h"

/* Zeroed but for its first two members, it is ready. */
struct traveler {
    struct tree *tree;
    bool shuns_snapshots;

    /* For callers to use, once it is there. */
    struct session *session;
    struct inputs *inputs;
    struct feature_scan scan;

    /* For callers to read: how it has traveled. */
    bool used_snapshots;
    bool used_clones;
    bool cannot_clone;
    struct error obstacle; /* to that */

    const struct level *level;
    uint64_t start_id;
    struct rows *rows;
};

enum arrival {
    ARRIVED,
    LOST, /* the game ended on the way this time */
    STRANDED,
};

/* Call it without the tree's lock, and hold the step. The error is for STRANDED. */
enum arrival travel_to(struct traveler *traveler, struct step *step, struct error *error);

void traveler_free(struct traveler *traveler);

#endif
