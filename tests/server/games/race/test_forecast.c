#include <retick/random.h>

#include <stdlib.h>

#include "fixture.h"
#include "forecast.h"
#include "test.h"

enum {
    KEPT = FORECAST_AHEAD + 1
};

typedef struct audit {
    int boxes, small_boxes, exact;
    int contacts, recoveries; /* among the frames that were checked */
} audit;

static void check(audit *found, const race *game, const forecast *row)
{
    vec2 actual = game->state.all.cars[row->id].body.position;
    EXPECT(actual.x >= row->box_min.x && actual.x <= row->box_max.x && actual.y >= row->box_min.y &&
               actual.y <= row->box_max.y,
           "seed %d, clock %u: car %d is outside", (int)game->seed, game->state.clock, row->id);
    EXPECT(!row->exact || vec2_distance_squared(actual, row->position) == 0, "not exact");

    found->boxes++;
    found->small_boxes += row->box_max.x - row->box_min.x < 2 * HALF_LENGTH;
    found->exact += row->exact;
    found->contacts += game->news[row->id].contact.closing_speed > 0;
    found->recoveries += game->news[row->id].recovery == RECOVERY_PLACED;
}

static void drive_undisturbed(audit *found, race *game, int frames)
{
    forecast made[KEPT][MOST_CARS];
    for (int frame = 0; frame < frames && race_phase(game) != PHASE_FINISHED; frame++) {
        forecast_cars(game, made[frame % KEPT]);
        step_piloted(game);
        for (int id = 0; frame >= FORECAST_AHEAD && id < game->car_count; id++)
            check(found, game, &made[(frame - FORECAST_AHEAD) % KEPT][id]);
    }
}

TEST(from_grid_to_finish_the_boxes_hold_and_most_are_shorter_than_a_car)
{
    audit found = {0};
    race *game = start_race(track_named("paved"), 8, 1);
    race_line_up(game);
    drive_undisturbed(&found, game, 20000);

    ck_assert_int_eq(race_phase(game), PHASE_FINISHED);
    ck_assert_int_eq(found.exact, 8 * (COUNTDOWN_FRAMES - FORECAST_AHEAD));
    ck_assert_int_gt(found.small_boxes, found.boxes * 9 / 10);
    end_race(game);
}

TEST(a_paused_race_is_forecast_exactly)
{
    audit found = {0};
    race *game = start_race(RUNWAY, 1, 0);
    put_car(game, 0, 100, 0, 50);
    step_with_action(game, ACTION_PAUSE);
    drive_undisturbed(&found, game, 2 * KEPT);
    ck_assert(found.exact > 0 && found.exact == found.boxes);
    end_race(game);
}

/* Throws a car any way, spinning, and now and then has its driver about to give up. */
static void upset(race *game, rtk_random *random)
{
    int id = (int)rtk_random_below(random, (uint32_t)game->car_count);
    car *self = &game->state.all.cars[id];
    self->body.velocity.x = rtk_random_between(random, -40, 40);
    self->body.velocity.y = rtk_random_between(random, -40, 40);
    self->body.yaw_rate = rtk_random_between(random, -6, 6);
    self->speed = vec2_length(self->body.velocity);
    if (rtk_random_below(random, 3) == 0) {
        game->state.drivers[id].milestone = self->progress + 100;
        game->state.drivers[id].frames_since_milestone = 7 * FRAME_RATE;
    }
}

TEST(the_boxes_hold_through_crashes_and_recoveries)
{
    audit found = {0};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        rtk_random random = rtk_random_seed(seed, 0);
        char *csv = random_circuit(seed);
        race *game = start_race(csv, 12, seed);
        for (int round = 0; round < 40; round++) {
            upset(game, &random);
            drive_undisturbed(&found, game, 100);
        }
        end_race(game);
        free(csv);
    }
    ck_assert_int_gt(found.contacts, 200);
    ck_assert_int_gt(found.recoveries, 50);
}
