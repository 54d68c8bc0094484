/* The race as a host sees it. */
#include <retick/random.h>

#include <stdlib.h>
#include <string.h>

#include "channels.h"
#include "fixture.h"
#include "scenery.h"
#include "test.h"
#include "test_host.h"

static const car_row *cars(const test_host *host)
{
    return test_host_rows(host, "car", NULL);
}

static const race_row *status(const test_host *host)
{
    return test_host_rows(host, "race", NULL);
}

static void run(test_host *host, int frames)
{
    for (int frame = 0; frame < frames; frame++)
        test_host_step(host);
}

static void command(test_host *host, enum action action)
{
    test_host_input(host, "command", &(command_row){(uint8_t)action}, 1);
    test_host_step(host);
}

/* The caller frees it. */
static uint8_t *save(const test_host *host, size_t *size)
{
    *size = retick_game()->save(test_host_game(host), NULL, 0);
    uint8_t *bytes = malloc(*size);
    retick_game()->save(test_host_game(host), bytes, *size);
    return bytes;
}

static bool same_state(const test_host *a, const test_host *b)
{
    size_t size;
    uint8_t *first = save(a, &size), *second = save(b, &size);
    bool same = memcmp(first, second, size) == 0;
    free(first);
    free(second);
    return same;
}

TEST(nothing_moves_during_the_three_second_countdown)
{
    test_host *host = test_host_open(retick_game(), (test_setup){0});
    test_host_input(host, "controls", &(controls){.throttle = 1}, 1);
    run(host, 179);
    ck_assert_int_eq(status(host)->phase, PHASE_COUNTDOWN);
    run(host, 1);
    ck_assert(status(host)->seconds == 0 && cars(host)[0].speed == 0 && cars(host)[1].speed == 0);
    run(host, 1);
    ck_assert(cars(host)[0].speed > 0 && cars(host)[1].speed > 0);
    test_host_close(host);
}

TEST(a_pause_stops_the_cars_and_the_clock)
{
    test_host *host = test_host_open(retick_game(), (test_setup){.pilot = true});
    run(host, 300);
    float progress = cars(host)[3].progress;
    command(host, ACTION_PAUSE);
    run(host, 600);
    ck_assert(cars(host)[3].progress == progress && status(host)->seconds == 2);

    command(host, ACTION_RESUME);
    const driver_row *drivers = test_host_rows(host, "driver", NULL);
    ck_assert(cars(host)[3].progress > progress && drivers[3].pace_reason == PACE_UNCHANGED);
    test_host_close(host);
}

TEST(a_restart_runs_the_same_race_again)
{
    test_host *fresh = test_host_open(retick_game(), (test_setup){.pilot = true});
    test_host *again = test_host_open(retick_game(), (test_setup){.pilot = true});
    run(again, 1500);
    command(again, ACTION_RESTART);
    run(again, 999);
    run(fresh, 1000);
    ck_assert(same_state(fresh, again));
    test_host_close(fresh);
    test_host_close(again);
}

static pace_rules pace_with(const char *setting)
{
    test_host *host = test_host_open(retick_game(), (test_setup){.settings = {setting}});
    pace_rules pace = ((const race *)test_host_game(host))->pace;
    test_host_close(host);
    return pace;
}

TEST(each_number_of_the_pace_rule_is_a_setting_whose_default_is_the_tables)
{
    const char *const settings[] = {"dirt_fastest=20",    "dirt_slowest=12",  "damaged_fastest=29",
                                    "damaged_slowest=18", "damaged_grip=0.9", "corner_steer=0.5",
                                    "overspeed_margin=1", "pace_hold=0.5",    "launch_speed=5",
                                    "capped_throttle=1"};
    _Static_assert(sizeof(pace_rules) == COUNT(settings) * sizeof(float), "in the same order");

    for (size_t i = 0; i < COUNT(settings); i++) {
        pace_rules expected = usual_pace, actual = pace_with(settings[i]);
        float value = strtof(strchr(settings[i], '=') + 1, NULL);
        memcpy((char *)&expected + i * sizeof(float), &value, sizeof(value));
        EXPECT(memcmp(&expected, &actual, sizeof(actual)) == 0, "%s", settings[i]);
    }
    ck_assert_float_eq(pace_with("damage_pace=off").damaged_grip, 0);
    ck_assert_float_eq(pace_with("dirt_fastest=10").dirt_slowest, 10);
}

TEST(the_seed_varies_the_drivers)
{
    test_host *a = test_host_open(retick_game(), (test_setup){.seed = 1});
    test_host *b = test_host_open(retick_game(), (test_setup){.seed = 2});
    run(a, 900);
    run(b, 900);
    ck_assert_float_ne(cars(a)[1].progress, cars(b)[1].progress);
    test_host_close(a);
    test_host_close(b);
}

TEST(the_pilots_inputs_give_the_same_race_without_the_pilot)
{
    test_setup setup = {.settings = {"laps=1"}};
    test_host *replayed = test_host_open(retick_game(), setup);
    setup.pilot = true;
    test_host *piloted = test_host_open(retick_game(), setup);

    while (test_host_step(piloted)) {
        const controls *used = test_host_rows(piloted, "controls", NULL);
        const driver_row *shown = test_host_rows(piloted, "driver", NULL);
        EXPECT(shown->steer == used->steer && shown->throttle[STAGE_HOLD] == used->throttle,
               "the driver channel does not show the pilot");
        test_host_input(replayed, "controls", used, 1);
        test_host_step(replayed);
    }
    ck_assert(test_host_finished(replayed) && same_state(piloted, replayed));
    test_host_close(piloted);
    test_host_close(replayed);
}

TEST(a_loaded_game_goes_on_as_the_saved_one_does)
{
    test_setup setup = {.pilot = true, .settings = {"surface_pace=off"}};
    test_host *original = test_host_open(retick_game(), setup);
    for (int round = 0; round < 20; round++) {
        size_t size;
        uint8_t *bytes = save(original, &size);
        test_host *copy = test_host_open(retick_game(), setup);
        ck_assert(retick_game()->load(test_host_game(copy), bytes, size));
        run(original, 130);
        run(copy, 130);
        ck_assert(same_state(original, copy));
        test_host_close(copy);
        free(bytes);
    }
    test_host_close(original);
}

TEST(a_snapshot_that_is_cut_changed_or_out_of_range_is_refused)
{
    test_host *host = test_host_open(retick_game(), (test_setup){0});
    race *game = test_host_game(host);
    size_t size;
    uint8_t *bytes = save(host, &size);
    ck_assert(!retick_game()->load(game, bytes, size - 1));
    bytes[size / 2] ^= 1;
    ck_assert(!retick_game()->load(game, bytes, size));
    free(bytes);

    race_state sound = game->state;
    for (int fault = 0; fault < 4; fault++) {
        field *all = &game->state.all;
        all->cars[7].at.station += fault == 0 ? game->track.count : 0;
        all->around_lap[7] += fault == 1 ? MOST_CARS : 0;
        all->standings[7] -= fault == 2;
        all->count += fault == 3;
        bytes = save(host, &size);
        game->state = sound;
        EXPECT(!retick_game()->load(game, bytes, size), "fault %d", fault);
        free(bytes);
    }
    test_host_close(host);
}

TEST(random_inputs_keep_the_car_finite_and_between_the_barriers)
{
    rtk_random random = rtk_random_seed(1, 0);
    test_host *host =
        test_host_open(retick_game(), (test_setup){.settings = {"track=paved", "cars=3"}});
    const race *game = test_host_game(host);
    for (int round = 0; round < 2000; round++) {
        controls input = {.throttle = 1, .reverse = round % 7 == 0};
        input.steer = rtk_random_between(&random, -1, 1);
        input.brake = round % 5 ? 0 : rtk_random_between(&random, 0, 1);
        test_host_input(host, "controls", &input, 1);
        if (round % 50 == 0)
            command(host, rtk_random_below(&random, 4));
        run(host, (int)rtk_random_below(&random, 60));

        const car *self = &game->state.all.cars[0];
        const float *barrier = game->track.stations[self->at.station].barrier;
        EXPECT(self->speed < 80 && isfinite(self->body.heading), "round %d", round);
        EXPECT(self->at.offset < barrier[LEFT] && -self->at.offset < barrier[RIGHT], "round %d",
               round);
    }
    test_host_close(host);
}

TEST(the_scenery_draws_every_kind_and_its_outlines_are_closed)
{
    test_host *host = test_host_open(retick_game(), (test_setup){0});
    uint32_t count, kinds[SCENERY_START + 1] = {0};
    const scenery_row *rows = test_host_rows(host, "scenery", &count);
    for (uint32_t i = 0; i < count; i++) {
        int joins = 0;
        for (uint32_t j = 0; j < count; j++)
            joins += rows[i].kind == rows[j].kind &&
                     memcmp(rows[i].vertices + 3, rows[j].vertices, 3 * sizeof(float)) == 0;
        EXPECT(joins == (rows[i].kind <= SCENERY_BARRIER), "row %u", i);
        kinds[rows[i].kind]++;
    }
    ck_assert(kinds[SCENERY_EDGE] && kinds[SCENERY_BARRIER] && kinds[SCENERY_DIRT]);
    ck_assert(kinds[SCENERY_GATE] == 7 && kinds[SCENERY_START] == 1);
    test_host_close(host);
}

TEST(a_bad_circuit_fails_the_game_with_its_reason)
{
    test_setup setup = {.file_setting = "circuit", .file = "PK\3\4", .file_size = 4};
    test_host *host = test_host_open(retick_game(), setup);
    ck_assert_ptr_nonnull(strstr(test_host_failure(host), ".xlsx"));
    test_host_close(host);
}
