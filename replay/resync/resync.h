/* Tells a change of behavior from a change of rounding. docs/rounding.md describes the method.
 *
 * The old build leads. Before each frame its snapshot is loaded into a follower, so a difference
 * between the two is that of one frame, and cannot grow. The followers are the old build itself,
 * the old build in the three other rounding modes, and the new build. */
#ifndef RESYNC_RESYNC_H
#define RESYNC_RESYNC_H

#include "replay/verify/baseline.h"

/* As compare_builds(), for the trace of `manner.job`. It also fills in the outcome's `resync`. */
void compare_resynced(const struct modules *before, const struct modules *after,
                      struct side_by_side manner, struct outcome *outcome);

/* What the new build publishes as a follower, up to a frame, as a full trace; or NULL. */
struct trace *capture_resynced(struct job *job, const struct modules *before,
                               const struct modules *after, uint64_t last_frame,
                               struct error *error);

#endif
