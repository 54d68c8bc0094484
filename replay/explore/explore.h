/* Plays a game at random over many seeds, and keeps the traces in which it failed, crashed, hung,
 * published a NaN or violated a rule. The inputs for a seed are those of `record --random`. */
#ifndef EXPLORE_EXPLORE_H
#define EXPLORE_EXPLORE_H

#include <signal.h>

#include "playback/live_session.h"
#include "replay/rules/query_rules.h"
#include "replay/suite/results.h"

/* It borrows all of these. */
struct explore_request {
    struct live_session_options
        options; /* the destination's path is a folder. The seed is not used */
    uint64_t first_seed;
    uint64_t last_seed;
    uint64_t last_frame;
    unsigned jobs;
    const struct query_rules *rules; /* beside those of the folder's retick.json */

    const volatile sig_atomic_t *stop; /* once it is set, runs that are under way are dropped */
    void (*progress)(double share);    /* from any thread, but one at a time */
};

struct exploration {
    struct results findings; /* by seed. A fault in create() has no trace, and a note says so */
    uint64_t *seeds;         /* of each finding */
    uint64_t runs;
    uint64_t frames;
};

/* An error ends the search. If there were findings before it, it becomes their message instead of a
 * failure. Free the exploration in any case. */
bool explore(const struct explore_request *request, struct exploration *exploration,
             struct error *error);
void exploration_free(struct exploration *exploration);

#endif
