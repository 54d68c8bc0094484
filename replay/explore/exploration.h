/* What the random search and the guided one have in common. */
#ifndef EXPLORE_EXPLORATION_H
#define EXPLORE_EXPLORATION_H

#include <signal.h>

#include "playback/live_session.h"
#include "replay/suite/config.h"
#include "replay/suite/results.h"
#include "session/modules.h"

/* It borrows all of these. */
struct explore_request {
    /* The destination's path is a folder. The seed is not used. */
    struct live_session_options options;
    uint64_t first_seed;
    uint64_t last_seed;
    unsigned jobs;
    const struct query_rules *rules; /* beside those of the folder's retick.json */

    const volatile sig_atomic_t *stop; /* once it is set, runs that are under way are dropped */
};

struct exploration {
    struct results findings; /* by seed. A fault in create() has no trace, and a note says so */
    uint64_t *seeds;         /* of each finding */
    uint64_t runs;
    uint64_t frames;
};

/* Takes the outcome over. */
void exploration_add(struct exploration *exploration, uint64_t seed, struct outcome *outcome);
void exploration_free(struct exploration *exploration);

struct exploring {
    const char *game;         /* borrowed from the modules */
    struct query_rules rules; /* those that would hold for the traces that are kept */
    struct config config;
};

/* Adds the request's module to the others, and makes its folder. Close it in any case. */
bool exploring_open(struct exploring *exploring, const struct explore_request *request,
                    struct modules *modules, struct error *error);
void exploring_close(struct exploring *exploring);

#endif
