/* Finds a NaN among what a game has published. It replays like any other value, but is nearly
 * always the sign of a fault. */
#ifndef EXPLORE_NAN_H
#define EXPLORE_NAN_H

#include "compare/outcome.h"

/* If the frame brings one, the outcome gets a failure that names the first. */
bool fail_on_nan(const struct schema *schema, const struct frame *frame, struct outcome *outcome);

#endif
