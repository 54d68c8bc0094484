/* A search that plays the game. It keeps an archive of states that differ, goes back to promising
 * ones, and plays on from there at random. It needs nothing of a game but its schema. */
#ifndef GUIDED_GUIDED_H
#define GUIDED_GUIDED_H

#include "cells.h"
#include "replay/explore/exploration.h"

/* It borrows all of these. */
struct guided_request {
    struct explore_request common; /* its first seed is the search's own too */
    struct wishes wishes;
    const struct texts *from; /* traces and folders. With none, each seed is a new game */
    bool keep_new;

    /* It ends at the first of these, or at its goal. */
    double seconds;
    uint64_t frames;

    size_t memory; /* in bytes */

    /* Called a few times a second with a line on how it goes; from any thread, but one at a time.
     */
    void (*tell)(const char *line);
};

struct guided_result {
    struct exploration exploration; /* a run is one try from a known state */
    double seconds;
    size_t taken_up; /* traces that were in the folder */
    size_t cells;
    struct texts axes;       /* of those, as --cell takes them */
    const char *returned_by; /* "snapshot", "clone" or "replay" */

    char *goal_path; /* NULL unless it was met */
    uint64_t goal_frame;
    char *best_path; /* NULL unless the user gave an aim */
    uint64_t best_frame;
    struct score best;
    struct texts new_paths; /* of the traces that add coverage */
    size_t new_features;
};

/* An error ends the search. If there were findings before it, it becomes their message instead of a
 * failure. Free the result in any case. */
bool explore_guided(const struct guided_request *request, struct guided_result *result,
                    struct error *error);
void guided_result_free(struct guided_result *result);

#endif
