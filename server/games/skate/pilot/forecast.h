/* Where the pilot expects the skater to be. Its model is a point that follows the path, coasts over
 * the ground, flies or slides; it shares no code with the physics. docs/skate.md has its errors. */
#ifndef SKATE_PILOT_FORECAST_H
#define SKATE_PILOT_FORECAST_H

#include "channels.h"
#include "pilot/tour.h"

#define SKATE_HORIZON 60 /* frames */
#define SKATE_ROW_SPACING 10

/* Once the tour has decided on the frame after the world's. Returns the count of rows. */
uint32_t skate_forecast(const skate_tour *tour, const skate_navigator *navigator,
                        const skate_level *level, const skate_world *world,
                        skate_forecast_row rows[SKATE_MOST_FORECASTS]);

#endif
