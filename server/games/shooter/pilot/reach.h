/* Where the ship and the camera may be in the next frames, whatever the stick does. */
#ifndef SHOOTER_REACH_H
#define SHOOTER_REACH_H

#include "prediction.h"

/* Fills in a prediction's scrolls, camera steps and reach. */
void reach_predict(prediction *future, const observation *seen);

#endif
