/* Plays a game at random over many seeds, and keeps the traces in which it failed, crashed, hung,
 * published a NaN or violated a rule. The inputs for a seed are those of `record --random`. */
#ifndef EXPLORE_EXPLORE_H
#define EXPLORE_EXPLORE_H

#include "exploration.h"

struct random_request {
    struct explore_request common;
    uint64_t last_frame;
    void (*progress)(double share); /* from any thread, but one at a time */
};

/* An error ends the search. If there were findings before it, it becomes their message instead of a
 * failure. Free the exploration in any case. */
bool explore(const struct random_request *request, struct exploration *exploration,
             struct error *error);

#endif
