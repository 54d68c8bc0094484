/* Compares two traces, without running anything. */
#ifndef REPLAY_DIFF_H
#define REPLAY_DIFF_H

#include "results.h"
#include "suite.h"

/* The suite has just the two. The first stands for what was recorded, and its rules hold; the
 * second for what is now. The results get one outcome. */
void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results);

#endif
