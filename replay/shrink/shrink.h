/* Cuts a failing trace down to the fewest frames and input changes that still fail in the same way:
 * with the same crash, hang, failure, NaN or violated rule, or with a difference from a baseline in
 * the same field. */
#ifndef SHRINK_SHRINK_H
#define SHRINK_SHRINK_H

#include "replay/suite/suite.h"

/* It borrows all of these. */
struct shrink_request {
    const char *path; /* of the trace to write */
    bool replace;
    const struct modules *baseline; /* may be empty */
    uint64_t most_runs;
};

struct shrink_result {
    struct trace_size {
        uint64_t frames;
        uint64_t changes;
    } before, after;
    uint64_t runs;
    bool complete;          /* it was not interrupted, and did not run out of runs */
    struct outcome outcome; /* how the new trace fails */
};

/* The suite has one trace. Once it is stopped, the smallest so far is written. A trace that differs
 * from a baseline is recorded by the baseline. Free the outcome in any case. */
bool shrink(struct suite *suite, const struct shrink_request *request, struct shrink_result *result,
            struct error *error);

#endif
