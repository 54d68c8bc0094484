/* Whole races. */
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"
#include "test.h"

typedef struct tally {
    int spins, barrier_hits, recoveries;
} tally;

static void run_to_finish(race *game, tally *count)
{
    for (int frame = 0; race_phase(game) != PHASE_FINISHED; frame++) {
        EXPECT(frame < 600 * FRAME_RATE, "seed %d does not finish", (int)game->seed);
        step_piloted(game);
        for (const car_news *news = game->news; news < game->news + game->car_count; news++) {
            count->spins += news->began_to_spin;
            count->barrier_hits +=
                news->contact.closing_speed > 0 && news->contact.other == BARRIER;
            count->recoveries += news->recovery != RECOVERY_NONE;
        }
    }
}

static tally fifty_laps_on_dirt(bool surface_pace)
{
    tally count = {0};
    for (uint64_t seed = 1; seed <= 50; seed++) {
        race *game = start_race(track_named("dirt"), 8, seed);
        game->laps = 1;
        game->surface_pace = surface_pace;
        run_to_finish(game, &count);
        end_race(game);
    }
    return count;
}

TEST(surface_pace_gives_fewer_spins_and_barrier_hits_over_50_seeds)
{
    tally on = fifty_laps_on_dirt(true), off = fifty_laps_on_dirt(false);
    printf("surface_pace on: %d spins, %d barrier hits; off: %d spins, %d barrier hits\n", on.spins,
           on.barrier_hits, off.spins, off.barrier_hits);
    fflush(stdout);
    ck_assert_int_lt(on.spins, off.spins);
    ck_assert_int_lt(on.barrier_hits, off.barrier_hits);
}

TEST(both_rules_fire_in_a_full_field_on_dirt_with_no_script)
{
    int races_with[PACE_INVALID + 1] = {0};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        race *game = start_race(track_named("dirt"), MOST_CARS, seed);
        bool fired[PACE_INVALID + 1] = {0};
        while (race_phase(game) != PHASE_FINISHED) {
            step_piloted(game);
            for (int id = 0; id < MOST_CARS; id++)
                fired[game->decisions[id].pace_reason] = true;
        }
        for (size_t reason = 0; reason < COUNT(fired); reason++)
            races_with[reason] += fired[reason];
        end_race(game);
    }
    ck_assert_int_eq(races_with[PACE_DIRT_BRAKE], 4);
    ck_assert_int_ge(races_with[PACE_DAMAGE_BRAKE], 2);
    ck_assert_int_eq(races_with[PACE_INVALID], 0);
}

TEST(fields_of_1_to_20_cars_finish_on_generated_circuits)
{
    tally count = {0};
    for (int cars = 1; cars <= MOST_CARS; cars++) {
        char *csv = random_circuit((uint64_t)cars);
        race *game = start_race(csv, cars, (uint64_t)cars);
        game->laps = 1;
        run_to_finish(game, &count);
        end_race(game);
        free(csv);
    }
    ck_assert_int_le(count.recoveries, 5);
}

TEST(the_standings_are_in_the_order_of_finishing_and_laps_add_up)
{
    race *game = start_race(track_named("paved"), 8, 3);
    const field *all = &game->state.all;
    double lap_sums[8] = {0}, finished_at[8] = {0};
    while (race_phase(game) != PHASE_FINISHED) {
        step_piloted(game);
        for (int id = 0; id < 8; id++) {
            lap_sums[id] += game->news[id].lap_seconds;
            if (game->news[id].lap_seconds > 0)
                finished_at[id] = race_seconds(game);
        }
    }
    for (int rank = 0; rank < 8; rank++) {
        int id = all->standings[rank];
        ck_assert(rank == 0 || finished_at[id] >= finished_at[all->standings[rank - 1]]);
        ck_assert_double_eq_tol(lap_sums[id], finished_at[id], FRAME_SECONDS);
        ck_assert_float_gt(game->track.length / all->cars[id].best_lap, 25);
    }
    end_race(game);
}

TEST(rivals_finish_around_a_player_who_never_moves)
{
    race *game = start_race(track_named("dirt"), 8, 1);
    const field *all = &game->state.all;
    vec2 grid = all->cars[PLAYER].body.position;
    for (int frame = 0; frame < 200 * FRAME_RATE; frame++)
        race_step(game, (controls){0}, NULL, 0);

    for (int id = 1; id < 8; id++)
        ck_assert(all->cars[id].finished && all->cars[id].speed == 0);
    ck_assert_float_eq(vec2_distance_squared(all->cars[PLAYER].body.position, grid), 0);
    ck_assert_int_eq(race_phase(game), PHASE_RACING);
    end_race(game);
}

TEST(driving_to_and_fro_over_the_line_completes_no_lap)
{
    race *game = start_race(RUNWAY, 1, 0);
    const car *self = &game->state.all.cars[0];
    int crossings = 0;
    for (int frame = 0; frame < 60 * FRAME_RATE; frame++) {
        bool past = self->progress > 0;
        race_step(game, (controls){.throttle = 1, .reverse = past}, NULL, 0);
        crossings += past != (self->progress > 0);
    }
    ck_assert_int_gt(crossings, 4);
    ck_assert(self->laps_done == 0 && self->gates_passed == 0);
    end_race(game);
}

TEST(a_recovery_faces_the_road_at_rest_behind_a_car_in_the_way)
{
    race *game = start_race(RUNWAY, 2, 0);
    car *self = put_car(game, 0, 100, 12, -5);
    put_car(game, 1, 100, 0, 0);
    step_with_action(game, ACTION_RECOVER);

    ck_assert_int_eq(game->news[0].recovery, RECOVERY_PLACED);
    ck_assert(self->speed == 0 && fabsf(self->at.offset) < 0.01f && self->body.forward.x > 0.99f);
    ck_assert(self->progress > 40 && self->progress < 90);
    end_race(game);
}
