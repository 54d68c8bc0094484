/* Tells a run as short, stable text: its rare rows, the changes of its labels, and how it ended.
 * Nothing in it depends on the build, the clock or the last digits of a float, so the texts of two
 * traces can be compared line by line. */
#ifndef INSPECT_EVENTS_H
#define INSPECT_EVENTS_H

#include "replay/suite/job.h"

/* Adds a text for each line. A lean trace is replayed, and only what its digests confirm is told.
 */
bool events_tell(struct texts *lines, struct job *job, struct error *error);

#endif
