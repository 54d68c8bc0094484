/* Fills the rows of channels.h from a race. */
#include "channels.h"

#include <string.h>

#include "laps.h"

static car_row describe_car(const car *self, int id, int place_in_race)
{
    return (car_row){
        .id = (uint16_t)id,
        .on_dirt = self->surface.on_dirt,
        .surface_grip = self->surface.grip,
        .impact_grip = self->damage.grip,
        .position = self->body.position,
        .velocity = self->body.velocity,
        .heading = self->body.heading,
        .speed = self->speed,
        .slip = self->slip,
        .tire_wear = self->body.tire_wear,
        .progress = (float)self->progress,
        .lap = (uint16_t)(self->laps_done + !self->finished),
        .gate = (uint8_t)(self->gates_passed % GATES_PER_LAP),
        .place = (uint8_t)place_in_race,
        .finished = self->finished,
    };
}

static void publish_events(rtk_host *host, const car *self, const car_news *news, uint8_t id)
{
    if (news->recovery != RECOVERY_NONE) {
        recovery_row row = {id, news->recovery == RECOVERY_PLACED, self->body.position};
        host->publish(host, CHANNEL_RECOVERY, &row, 1);
    }
    if (news->contact.closing_speed > 0) {
        impact hit = news->contact;
        contact_row row = {id, hit.other != BARRIER, (int8_t)hit.other, hit.closing_speed};
        host->publish(host, CHANNEL_CONTACT, &row, 1);
    }
    if (news->began_to_spin)
        host->publish(host, CHANNEL_SPIN, &(spin_row){id, self->speed}, 1);
    if (news->lap_seconds > 0) {
        lap_row row = {id, (uint16_t)self->laps_done, news->lap_seconds, self->best_lap};
        host->publish(host, CHANNEL_LAP, &row, 1);
    }
}

void publish_world(rtk_host *host, const race *game)
{
    const field *all = &game->state.all;
    race_row status = {(uint8_t)race_phase(game), (float)race_seconds(game)};
    host->publish(host, CHANNEL_RACE, &status, 1);

    car_row rows[MOST_CARS];
    for (int rank = 0; rank < all->count; rank++) {
        int id = all->standings[rank];
        rows[id] = describe_car(&all->cars[id], id, rank + 1);
    }
    host->publish(host, CHANNEL_CAR, rows, (uint32_t)all->count);

    for (int id = 0; id < all->count; id++)
        publish_events(host, &all->cars[id], &game->news[id], (uint8_t)id);
}

void publish_drivers(rtk_host *host, const race *game)
{
    driver_row rows[MOST_CARS];
    for (int id = 0; id < game->car_count; id++) {
        const decision *made = &game->decisions[id];
        driver_row *row = &rows[id];
        row->id = (uint16_t)id;
        row->pace_reason = made->pace_reason;
        row->reverse = made->command.reverse;
        row->pace_target = made->pace_target;
        row->steer = made->command.steer;
        memcpy(row->throttle, made->throttle, sizeof(row->throttle));
        memcpy(row->brake, made->brake, sizeof(row->brake));

        intention wish = game->state.drivers[id].wish;
        if (game->news[id].changed_tactic)
            host->publish(host, CHANNEL_TACTIC, &(tactic_row){(uint8_t)id, wish.tactic, wish.side},
                          1);
    }
    host->publish(host, CHANNEL_DRIVER, rows, (uint32_t)game->car_count);
}
