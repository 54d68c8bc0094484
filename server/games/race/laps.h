/* Gates and lap times. A lap counts when its gates have been passed in order, so neither backing
 * over the line nor a recovery gains anything. */
#ifndef RACE_LAPS_H
#define RACE_LAPS_H

#include "field.h"

/* Evenly spaced, the last of them being the start line. */
enum {
    GATES_PER_LAP = 8
};

/* Call when a frame has brought the race to `seconds`. Returns the time of the lap that the car
 * completed in it, or 0. The first lap is timed from the start signal. */
float laps_time(car *self, const circuit *track, double progress_before, double seconds);

#endif
