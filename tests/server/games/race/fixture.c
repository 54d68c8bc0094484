#include "fixture.h"

#include <retick/math.h>
#include <retick/random.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test.h"

const pace_rules usual_pace = {19, 13, 28, 18.5f, 0.95f, 0.35f, 1.8f, 0.12f, 6.5f, 0.45f};

race *start_race(const char *csv, int cars, uint64_t seed)
{
    race *game = malloc(sizeof(*game));
    *game = (race){.seed = seed,
                   .car_count = cars,
                   .laps = 2,
                   .surface_pace = true,
                   .pace = usual_pace,
                   .lunges = 0.25f,
                   .revision = REVISION_NEWEST};
    rtk_refusal refusal;
    EXPECT(circuit_read(&game->track, csv, strlen(csv), &refusal), "%s", refusal.reason);

    ck_assert(race_line_up(game));
    while (race_phase(game) == PHASE_COUNTDOWN)
        race_step(game, (controls){0}, NULL, 0);
    return game;
}

void end_race(race *game)
{
    circuit_free(&game->track);
    free(game);
}

void step_piloted(race *game)
{
    decision advice = race_advise_player(game);
    race_step(game, advice.command, &(uint8_t){ACTION_RECOVER}, advice.wants_recovery);
}

void step_with_action(race *game, enum action action)
{
    race_step(game, (controls){0}, &(uint8_t){(uint8_t)action}, 1);
}

car *put_car(race *game, int id, float distance, float offset, float speed)
{
    car *self = &game->state.all.cars[id];
    int index = circuit_advance(&game->track, 0, distance);
    const station *road = &game->track.stations[index];

    self->body = chassis_at_rest(station_point(road, offset), road->tangent);
    self->body.velocity = vec2_scale(road->tangent, speed);
    self->speed = speed;
    self->crossings = 1;
    self->at.distance = distance;
    car_locate(self, &game->track, index);
    field_sort(&game->state.all);
    driver_start_afresh(&game->state.drivers[id], self);
    return self;
}

char *random_circuit(uint64_t seed)
{
    enum {
        WAVES = 8
    };
    rtk_random random = rtk_random_seed(seed, 0);
    float size = rtk_random_between(&random, 90, 250);
    float width = rtk_random_between(&random, 1.5f, 8);
    int points = 30 + (int)rtk_random_below(&random, 1000);
    float heights[WAVES], phases[WAVES];
    for (int wave = 2; wave < WAVES; wave++) {
        heights[wave] = rtk_random_between(&random, 0, 0.45f / wave);
        phases[wave] = rtk_random_between(&random, 0, 2 * RTK_PI_F);
    }

    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs(HEADER, out);
    for (int i = 0; i < points; i++) {
        double angle = (seed % 2 ? 2 : -2) * RTK_PI * i / points, radius = size;
        for (int wave = 2; wave < WAVES; wave++)
            radius += size * heights[wave] * rtk_sin(wave * angle + phases[wave]);
        fprintf(out, "%f,%f,%f,%f\n", radius * rtk_cos(angle), radius * rtk_sin(angle), width,
                width);
    }
    fclose(out);
    return text;
}
