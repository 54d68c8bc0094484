/* Predicting what has not been fired yet. */
#ifndef SHOOTER_ROUNDS_H
#define SHOOTER_ROUNDS_H

#include "prediction.h"

/* All the ways in which one shot may leave its gun. */
typedef struct launch {
    int32_t first, last; /* frames ahead */
    box muzzles;         /* with a reserve for the camera's step */
    box velocities;      /* fine */
} launch;

/* Adds a track for every round that a body may fire within the horizon, with its spread. */
void rounds_trace(prediction *future, const observation *seen, int32_t source);

/* The launch of an aimed shot, if the ship flies a known path. That has `frames` frames, and goes
 * at least as far as the shot's first. */
launch rounds_aimed_along(const prediction *future, const observation *seen, const track *shot,
                          const flight *path, int32_t frames);

/* The bounds of such a shot: like a track's, but for that path alone. */
box rounds_bounds(const launch *fired, int32_t ahead);

#endif
