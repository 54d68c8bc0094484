/* The clocks, the process id, the time zone and the cores, as the probe lets a game see them. */
#ifndef PROBE_SURROUNDINGS_H
#define PROBE_SURROUNDINGS_H

#include <time.h>

#include "wire/probe_setup.h"

void surroundings_set_up(const struct probe_setup *setup);

/* Before each callback. Time then depends on the frame, and on how often it is asked for within the
 * callback: not on what ran before. */
void surroundings_set_frame(uint64_t frame);

#endif
