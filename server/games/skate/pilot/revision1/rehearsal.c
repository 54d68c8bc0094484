#include "pilot/revision1/rehearsal.h"

#include "pilot/forecast.h"
#include "pilot/revision1/roam.h"

#define BOX_MARGIN 0.01f /* m */

static bool same_bits(float a, float b)
{
    return a == b && signbit(a) == signbit(b);
}

static bool same_input(const skate_input *a, const skate_input *b)
{
    bool same = same_bits(a->controls.push, b->controls.push) &&
                same_bits(a->controls.steer, b->controls.steer) &&
                same_bits(a->controls.brake, b->controls.brake) &&
                a->controls.ollie == b->controls.ollie && a->command_count == b->command_count;
    for (uint32_t i = 0; same && i < a->command_count; i++)
        same = a->commands[i].action == b->commands[i].action &&
               a->commands[i].destination == b->commands[i].destination;
    return same;
}

static void foresee_one_more(skate_rehearsal *rehearsal, const skate_level *level)
{
    skate_world *future = &rehearsal->future;
    skate_input input =
        skate_roam(&rehearsal->future_tour, level, future->frame, &future->physical);
    skate_decisions unread;
    skate_world_step(future, level, &input, &unread);
    rehearsal->foreseen[future->frame % SKATE_FORESEEN] =
        (skate_glimpse){future->physical.com, future->physical.state};
}

static const skate_glimpse *foreseen(skate_rehearsal *rehearsal, const skate_level *level,
                                     uint32_t ahead)
{
    uint32_t seen = rehearsal->proposal_frame - 1;
    while (rehearsal->future.frame - seen <= ahead)
        foresee_one_more(rehearsal, level);
    return &rehearsal->foreseen[(rehearsal->proposal_frame + ahead) % SKATE_FORESEEN];
}

/* How far ahead the present flight ends, or SKATE_FORESEEN if there is none. */
static uint32_t find_landing(skate_rehearsal *rehearsal, const skate_level *level,
                             const skate_world *world)
{
    if (world->physical.state != SKATE_AIR && foreseen(rehearsal, level, 0)->state != SKATE_AIR)
        return SKATE_FORESEEN;

    uint32_t ahead = 0;
    while (ahead < SKATE_FORESEEN && foreseen(rehearsal, level, ahead)->state == SKATE_AIR)
        ahead++;
    return ahead;
}

static skate_forecast_row row_about(skate_rehearsal *rehearsal, const skate_level *level,
                                    uint32_t ahead, uint32_t landing)
{
    const skate_glimpse *then = foreseen(rehearsal, level, ahead);
    return (skate_forecast_row){
        .ahead = (uint16_t)ahead,
        .state = then->state,
        .landing = ahead == landing,
        .exact = true,
        .com = then->com,
        .box = rtk_box_grow((rtk_box){then->com, then->com}, BOX_MARGIN),
    };
}

static void publish_forecasts(skate_rehearsal *rehearsal, const skate_level *level,
                              uint32_t horizon, uint32_t landing, rtk_host *host)
{
    skate_forecast_row rows[SKATE_MOST_FORECASTS];
    uint32_t count = 0;
    bool landing_due = landing < SKATE_FORESEEN;
    for (uint32_t ahead = SKATE_ROW_SPACING; ahead <= horizon; ahead += SKATE_ROW_SPACING) {
        if (landing_due && landing < ahead)
            rows[count++] = row_about(rehearsal, level, landing, landing);
        landing_due = landing_due && landing > ahead;
        rows[count++] = row_about(rehearsal, level, ahead, landing);
    }
    if (landing_due)
        rows[count++] = row_about(rehearsal, level, landing, landing);
    host->publish(host, SKATE_FORECAST, rows, count);
}

void skate_rehearse(skate_rehearsal *rehearsal, skate_tour *tour, const skate_level *level,
                    const skate_world *world, rtk_host *host)
{
    bool proposed = world->frame > 0 && rehearsal->proposal_frame == world->frame;
    bool overruled = proposed && !same_input(&world->input, &rehearsal->proposal);
    if (!proposed || overruled) {
        rehearsal->future = *world;
        rehearsal->future_tour = *tour;
    }

    /* While someone else keeps driving, a long look ahead would be wasted in every frame. */
    bool sidelined = overruled && rehearsal->overruled;
    rehearsal->overruled = overruled;
    rehearsal->proposal = skate_roam(tour, level, world->frame, &world->physical);
    rehearsal->proposal_frame = world->frame + 1;
    skate_propose_input(host, &rehearsal->proposal);

    publish_forecasts(rehearsal, level, sidelined ? SKATE_ROW_SPACING : SKATE_HORIZON,
                      find_landing(rehearsal, level, world), host);
}
