/* Turns what a search has found into traces in its folder, each played and verified from frame 0
 * first. It never replaces one: a name that is taken gets a number. Hold the tree's lock. */
#ifndef GUIDED_KEEPER_H
#define GUIDED_KEEPER_H

#include <jansson.h>

#include "guided.h"
#include "outing.h"

/* Zeroed but for its first four members, it is ready. */
struct keeper {
    const struct guided_request *request;
    struct guided_result *result;
    const char *game;
    const struct query_rules *rules; /* all that hold for the game */

    uint64_t replayed; /* frames, for callers to read */

    json_t *reached;      /* the names of the features that some trace has, as keys */
    json_t *false_alarms; /* for each rule, how often an outing broke it and its run did not */
    json_t *causes;       /* of the findings, as keys */
};

enum keeping {
    KEPT,         /* or there was no need */
    NOT_REPEATED, /* from frame 0, the game goes another way */
    NOT_KEPT,     /* see the error */
};

/* Whether something went wrong in it that has not been kept. */
bool keeper_has_news(const struct keeper *keeper, const struct outcome *outcome);

/* Keeps what went wrong in an outing, unless the same has been kept. */
enum keeping keep_finding(struct keeper *keeper, const struct outing *outing, struct error *error);

/* The same for all that goes wrong on the way to a step, by the whole run's rules. */
enum keeping keep_violation(struct keeper *keeper, const struct step *step, struct error *error);

enum keeping keep_goal(struct keeper *keeper, const struct outing *outing, struct error *error);
enum keeping keep_best(struct keeper *keeper, const struct cell *best, struct error *error);

/* What a trace that the user has reaches is not new. */
void keeper_count_as_reached(struct keeper *keeper, const struct outing *outing);

/* Keeps few traces that between them reach each of the archive's features that is new. */
enum keeping keep_new(struct keeper *keeper, const struct archive *archive, struct error *error);

/* Adds the rules that are still worth trying on a part of a run, to a set that borrows them. */
void keeper_choose_rules(const struct keeper *keeper, struct query_rules *chosen);

void keeper_free(struct keeper *keeper);

#endif
