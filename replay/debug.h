/* Replays a trace with its worker under gdb, which stops in the game: as a frame begins, or at a
 * write that `why` has found. */
#ifndef REPLAY_DEBUG_H
#define REPLAY_DEBUG_H

#include "replay/why/why.h"

struct debug_options {
    uint64_t frame;
    const char *debugger; /* a shell command that takes gdb's options */
    bool keeps_stdout;

    const struct modules *modules;    /* in place of the suite's, or NULL */
    const struct origin_write *write; /* of that frame, to stop at; or NULL */
};

/* The frame where the job's trace first differs, or its game goes wrong: in the outcome's `first`.
 */
void debug_find_frame(struct job *job, struct outcome *outcome);

/* Aims the options at an origin: at the game's write, or else at the baseline's, or else at the
 * start of its frame. They then borrow from the origin. */
void debug_aim_at(struct debug_options *options, const struct origin *origin,
                  const struct modules *baseline);

/* Returns once the debugger has been left. */
bool debug_job(struct job *job, const struct debug_options *options, struct error *error);

#endif
