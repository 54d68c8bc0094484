/* Runs a trace again and keeps all that the game publishes: for a page, or a query. */
#ifndef VERIFY_RERUN_H
#define VERIFY_RERUN_H

#include "replay/suite/job.h"

/* Runs up to a frame, on the module that `modules` has for the game, and adds to the outcome how
 * that compares with the trace. The result is a full trace: see playback/capture.h. */
struct trace *rerun(struct job *job, const struct trace *trace, const struct modules *modules,
                    uint64_t last_frame, struct outcome *outcome, struct error *error);

/* Tells the reader that what is shown of a lean trace comes from such a run. */
void note_replayed(const struct trace *lean, bool faithful, struct texts *notes);

#endif
