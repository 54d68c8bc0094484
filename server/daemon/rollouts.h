/* Plays many sequences of inputs from one state of a session, on all cores. Each is played by a
 * clone that is then thrown away, so the session stays as it is and nothing is recorded. */
#ifndef DAEMON_ROLLOUTS_H
#define DAEMON_ROLLOUTS_H

#include "request.h"
#include "sequence.h"
#include "trace/trace.h"
#include "until.h"

#define MOST_ROLLOUTS 65536

/* It owns all of these but the trace. */
struct rollouts {
    struct sequence *sequences;
    size_t count;
    struct until until;
    struct paths paths;

    /* The state: a clone, or for a game that cannot be cloned, the trace to replay for each. */
    uint64_t frame;
    struct inputs *inputs;
    struct session *clone;
    const struct trace *trace;
};

/* For the request's task. It adds the member "rollouts" to the result, or refuses the request. */
bool rollouts_play(struct rollouts *rollouts, struct request *request);

void rollouts_free(struct rollouts *rollouts);

#endif
