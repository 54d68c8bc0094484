/* Where each car will be in a quarter of a second, and a box that holds it whatever the drivers do.
 *
 * The forecast reasons from bounds and does not run the race ahead. If it did, a change to the
 * physics would show here first, frames before the field that caused it. */
#ifndef RACE_FORECAST_H
#define RACE_FORECAST_H

#include "race.h"

enum {
    FORECAST_AHEAD = 15
};

typedef struct forecast {
    uint16_t id;
    uint8_t ahead;
    bool exact;
    vec2 position;
    vec2 box_min, box_max;
} forecast;

/* Call before a frame's step. The forecasts are about the frame FORECAST_AHEAD after that one, and
 * assume that the player takes no action but those that race_advise_player() asks for. */
void forecast_cars(const race *game, forecast rows[MOST_CARS]);

#endif
