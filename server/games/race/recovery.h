/* Puts a car back on the road: at rest, facing the right way, and never further on than it was. */
#ifndef RACE_RECOVERY_H
#define RACE_RECOVERY_H

#include "field.h"

#define FURTHEST_SETBACK 60.0f

/* False, with the car left alone, if no spot within that setback is clear of other cars. */
bool recovery_attempt(field *all, const circuit *track, int id);

#endif
