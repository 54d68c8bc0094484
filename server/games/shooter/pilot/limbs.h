/* Predicting the bosses' chains. */
#ifndef SHOOTER_LIMBS_H
#define SHOOTER_LIMBS_H

#include "prediction.h"

/* Tries every aim with every speed. */
void limbs_build_envelope(swing_envelope *envelope);

/* The clock that gives a root this pose, or -1 if none does. */
int32_t limbs_recover_clock(sway which, arc pose);

/* Fills in the spread of a root and of all that hangs from it, and marks those tracks as modeled.
 * It leaves a chain that it cannot explain as it is. */
void limbs_trace(prediction *future, const observation *seen, int32_t root);

#endif
