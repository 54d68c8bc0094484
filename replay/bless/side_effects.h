/* What a bless changes beside the differences that the user asked to see. */
#ifndef BLESS_SIDE_EFFECTS_H
#define BLESS_SIDE_EFFECTS_H

#include "replay/suite/job.h"

/* `anew` is the job's trace as this build records it, and the outcome says how the two compare by
 * the job's rules. It gets notes: on what differs outside --only, and on inputs that no longer fit
 * the pilot. Returns whether there was the latter. */
bool note_side_effects(const struct job *job, const struct trace *anew, bool repiloted,
                       struct outcome *outcome);

#endif
