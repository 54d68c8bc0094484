/* Compares two traces, or two folders of them, without running anything. */
#ifndef VERIFY_DIFF_H
#define VERIFY_DIFF_H

#include "replay/suite/results.h"
#include "replay/suite/suite.h"

/* The suite has just the two. The first stands for what was recorded, and its rules hold; the
 * second for what is now. The results get one outcome. */
void diff_suite(struct suite *suite, bool stop_at_difference, struct results *results);

/* The suite has the traces of two folders, so many of the first and then the rest. Those with the
 * same path below their folders are compared, and one that the other folder lacks has diverged. */
void diff_folders(struct suite *suite, const char *const folders[2], size_t first_count,
                  bool stop_at_difference, struct results *results);

#endif
