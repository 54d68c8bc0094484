/* Finds a NaN among what a game has published. It replays like any other value, but is nearly
 * always the sign of a fault. */
#ifndef EXPLORE_NAN_H
#define EXPLORE_NAN_H

#include "compare/outcome.h"
#include "session/session.h"

/* A source's `watch`, with an outcome for its context. If a frame brings a NaN, the source ends and
 * the outcome gets a failure that names the first. */
bool watch_for_nans(void *outcome, const struct session *session, bool new_frame);

#endif
