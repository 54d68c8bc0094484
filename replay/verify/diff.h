/* Compares two traces, without running anything. */
#ifndef VERIFY_DIFF_H
#define VERIFY_DIFF_H

#include "replay/suite/results.h"
#include "replay/suite/suite.h"

/* The suite has just the two. The first stands for what was recorded, and its rules hold; the
 * second for what is now. The results get one outcome. */
void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results);

#endif
