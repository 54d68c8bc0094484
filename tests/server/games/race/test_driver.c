#include <stdlib.h>

#include "fixture.h"
#include "snapshot.h"
#include "test.h"

/* Car 1 is too fast on the dirt, and too close behind car 0. */
static race *with_both_holds(void)
{
    race *game = start_race(RUNWAY, 2, 0);
    put_car(game, 0, 115, 9, 5);
    put_car(game, 1, 100, 9, 30)->surface = (surface_state){.grip = DIRT_GRIP, .on_dirt = true};
    step_piloted(game);
    ck_assert(game->state.drivers[1].pace_hold > 0 && game->state.drivers[1].traffic_hold > 0);
    return game;
}

static bool holds_are_clear(const race *game)
{
    return game->state.drivers[1].pace_hold == 0 && game->state.drivers[1].traffic_hold == 0;
}

TEST(a_traffic_brake_is_held_for_0_18_seconds)
{
    race *game = start_race(RUNWAY, 2, 0);
    put_car(game, 0, 115, 0, 5);
    put_car(game, 1, 100, 0, 30);
    step_piloted(game);
    const decision *made = &game->decisions[1];
    ck_assert(made->brake[STAGE_PACE] == 0 && made->brake[STAGE_TRAFFIC] > 0);

    put_car(game, 0, 600, 0, 5);
    for (int frame = 1; frame <= 15; frame++) {
        step_piloted(game);
        ck_assert_float_eq(made->brake[STAGE_TRAFFIC], 0);
        ck_assert((made->command.brake > 0) == (frame / 60.0 < 0.18));
    }
    end_race(game);
}

TEST(pause_and_restart_clear_both_holds)
{
    const enum action actions[] = {ACTION_PAUSE, ACTION_RESTART};
    for (size_t i = 0; i < COUNT(actions); i++) {
        race *game = with_both_holds();
        step_with_action(game, actions[i]);
        ck_assert(holds_are_clear(game));
        end_race(game);
    }
}

TEST(lining_up_clears_both_holds)
{
    race *game = with_both_holds();
    race_line_up(game);
    ck_assert(holds_are_clear(game));
    end_race(game);
}

TEST(recovery_clears_both_holds_whether_or_not_it_succeeds)
{
    for (int blocked = 0; blocked <= 1; blocked++) {
        race *game = with_both_holds();
        game->state.drivers[1].frames_since_milestone = 8 * FRAME_RATE;
        if (blocked)
            put_car(game, 0, 70, 0, 40);
        step_piloted(game);
        ck_assert_int_eq(game->news[1].recovery, blocked ? RECOVERY_BLOCKED : RECOVERY_PLACED);
        ck_assert(holds_are_clear(game));
        end_race(game);
    }
}

TEST(finishing_clears_both_holds)
{
    race *game = with_both_holds();
    car *self = &game->state.all.cars[1];
    self->crossings = 3;
    self->laps_done = 1;
    self->gates_passed = 15;
    step_piloted(game);
    ck_assert(self->finished && holds_are_clear(game));
    end_race(game);
}

TEST(a_snapshot_keeps_both_holds)
{
    race *game = with_both_holds();
    driver before = game->state.drivers[1];
    size_t size = snapshot_save(game, NULL, 0);
    void *saved = malloc(size);
    snapshot_save(game, saved, size);

    step_with_action(game, ACTION_RESTART);
    ck_assert(snapshot_load(game, saved, size));
    ck_assert_float_eq(game->state.drivers[1].pace_hold, before.pace_hold);
    ck_assert_float_eq(game->state.drivers[1].traffic_hold, before.traffic_hold);
    free(saved);
    end_race(game);
}

TEST(a_stale_measurement_fails_closed)
{
    race *game = start_race(RUNWAY, 1, 0);
    game->state.all.cars[0].measured_at--;
    decision advice = race_advise_player(game);
    ck_assert_int_eq(advice.pace_reason, PACE_INVALID);
    ck_assert(advice.throttle[STAGE_GRIP] > 0 && advice.command.throttle == 0);
    end_race(game);
}

TEST(slip_closes_the_throttle_and_worn_tires_brake_sooner)
{
    race *game = start_race(RUNWAY, 1, 0);
    car *self = put_car(game, 0, 100, 0, 20);
    self->slip = 0.35f;
    decision advice = race_advise_player(game);
    ck_assert(advice.throttle[STAGE_ROUTE] == 1 && advice.throttle[STAGE_GRIP] == 0);

    self = put_car(game, 0, 800, 0, 50);
    self->slip = 0;
    while (race_advise_player(game).brake[STAGE_ROUTE] == 0)
        step_piloted(game);
    self->body.tire_wear = 1;
    advice = race_advise_player(game);
    ck_assert_float_gt(advice.brake[STAGE_GRIP], advice.brake[STAGE_ROUTE]);
    end_race(game);
}

TEST(a_car_that_faces_any_way_beside_a_barrier_gets_going_again)
{
    const vec2 directions[] = {{0, 1}, {-1, 0}, {-1, 1}, {1, 1}, {0, -1}};
    for (size_t i = 0; i < COUNT(directions); i++) {
        race *game = start_race(RUNWAY, 1, 0);
        car *self = put_car(game, 0, 100, 11.5f, 0);
        self->body = chassis_at_rest(self->body.position, directions[i]);
        for (int frame = 0; frame < 15 * FRAME_RATE; frame++)
            step_piloted(game);
        EXPECT(self->progress > 200 && fabsf(self->at.offset) < 6, "direction %zu", i);
        end_race(game);
    }
}

TEST(after_the_route_no_stage_adds_throttle_or_weakens_a_brake)
{
    race *game = start_race(track_named("dirt"), 8, 1);
    for (int frame = 0; frame < 40 * FRAME_RATE; frame++) {
        step_piloted(game);
        for (const decision *made = game->decisions; made < game->decisions + 8; made++) {
            for (int stage = STAGE_GRIP; stage < STAGES; stage++)
                EXPECT(made->throttle[stage] <= made->throttle[stage - 1] &&
                           made->brake[stage] >= made->brake[stage - 1],
                       "frame %d, stage %d", frame, stage);
        }
    }
    end_race(game);
}
