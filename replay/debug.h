/* Replays a trace with its worker under gdb, which stops in the game as a frame begins. */
#ifndef REPLAY_DEBUG_H
#define REPLAY_DEBUG_H

#include "replay/suite/job.h"

struct debug_options {
    uint64_t frame;
    const char *debugger; /* a shell command that takes gdb's options */
    bool keeps_stdout;
};

/* The frame where the job's trace first differs, or its game goes wrong: in the outcome's `first`.
 */
void debug_find_frame(struct job *job, struct outcome *outcome);

/* Returns once the debugger has been left. */
bool debug_job(struct job *job, const struct debug_options *options, struct error *error);

#endif
