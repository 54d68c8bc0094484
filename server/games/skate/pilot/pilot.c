#include "pilot/pilot.h"

#include <string.h>

#include "pilot/forecast.h"

void skate_pilot_begin(skate_pilot *pilot, uint64_t seed)
{
    memset(pilot, 0, sizeof *pilot);
    skate_tour_begin(&pilot->tour, seed);
}

void skate_pilot_drive(skate_pilot *pilot, skate_planner *planner, const skate_level *level,
                       const skate_world *world, rtk_host *host)
{
    if (skate_is_first_revision(&level->rules)) {
        skate_rehearse(&pilot->rehearsal, &pilot->tour, level, world, host);
        return;
    }

    skate_view view = {level, planner, world->frame, &world->physical};
    skate_input input = skate_tour_decide(&pilot->tour, &pilot->navigator, &view);
    skate_propose_input(host, &input);

    skate_forecast_row rows[SKATE_MOST_FORECASTS];
    uint32_t count = skate_forecast(&pilot->tour, &pilot->navigator, level, world, rows);
    host->publish(host, SKATE_FORECAST, rows, count);
}
