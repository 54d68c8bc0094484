/* Records a trace for each combination of some seeds and of some settings' values. */
#ifndef REPLAY_SWEEP_H
#define REPLAY_SWEEP_H

#include "record.h"

#define MAX_SWEEP_TRACES 100000

/* It borrows all of these. */
struct sweep_request {
    struct record_request each; /* the destination's path is a folder */
    uint64_t first_seed;
    uint64_t last_seed;
    const struct texts *varied; /* NAME=A,B,C */
    unsigned jobs;
};

struct sweep {
    struct swept {
        char *path;
        uint64_t seed;
        struct texts values; /* NAME=VALUE, for each that is varied */
        bool begun;
        struct record_result result;
    } * items;
    size_t count;
};

/* It fails, with nothing recorded, for a value that the game refuses or a file that is in the way.
 * The first error of a recording ends it, but a game's fault does not. Free it in any case. */
bool sweep_record(const struct sweep_request *request, struct sweep *sweep, struct error *error);
void sweep_free(struct sweep *sweep);

#endif
