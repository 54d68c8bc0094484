/* The search for a way out when no simple dodge is safe.
 *
 * Without it the ship would run from a sweeping limb for as long as it could, and so into a corner.
 */
#ifndef SHOOTER_ESCAPE_H
#define SHOOTER_ESCAPE_H

#include "evaluation.h"

/* A dodge of several moves that is safe to the end of the horizon, or else for as long as any is.
 * It is a proposal like any other. */
maneuver propose_escape(evaluator *judge);

#endif
