/* Two builds side by side on the same inputs. Nothing that was recorded is compared, so this gives
 * exact frames and values where a lean trace has only digests. */
#ifndef VERIFY_BASELINE_H
#define VERIFY_BASELINE_H

#include "replay/suite/job.h"

/* Zeroed treats the earlier build as verify treats a recording. */
struct side_by_side {
    bool stop_at_difference;
    bool any_change;      /* a fault that both have is no difference, and one that has gone is */
    struct job *job;      /* to be told of the progress, or NULL */
    bool checks_baseline; /* and notes if the earlier one differs from the recording */
    struct excuser excuser;

    /* For compare_builds() alone. */
    bool staggered;      /* the later one starts in another second of the clock */
    uint64_t last_frame; /* 0 for the trace's */
};

/* Runs two playbacks that are at frame 0, and adds what it finds to the outcome. */
void compare_playbacks(struct playback *before, struct playback *after, struct side_by_side manner,
                       struct outcome *outcome);

/* The same for the trace of `manner.job`, on the module that each set has for its game. */
void compare_builds(const struct modules *before, const struct modules *after,
                    struct side_by_side manner, struct outcome *outcome);

#endif
