#include "fixture.h"
#include "test.h"

static impact first_impact(race *game, int id)
{
    impact hardest[MOST_CARS];
    contacts_resolve(&game->state.all, &game->track, hardest);
    return hardest[id];
}

TEST(a_shunt_keeps_momentum_and_loses_energy)
{
    race *game = start_race(RUNWAY, 2, 0);
    car *behind = put_car(game, 0, 101, 0, 30), *ahead = put_car(game, 1, 105, 0, 10);
    impact hit = first_impact(game, 0);

    ck_assert_int_eq(hit.other, 1);
    ck_assert_float_eq_tol(hit.closing_speed, 20, 0.01f);
    ck_assert_float_eq_tol(behind->body.velocity.x + ahead->body.velocity.x, 40, 0.01f);
    ck_assert_float_eq_tol(ahead->body.velocity.x - behind->body.velocity.x, 0.2f * 20, 0.01f);
    end_race(game);
}

TEST(cars_touch_across_the_start_line)
{
    race *game = start_race(RUNWAY, 2, 0);
    put_car(game, 0, game->track.length - 1, 0, 30);
    put_car(game, 1, 3, 0, 10);
    ck_assert_float_gt(first_impact(game, 0).closing_speed, 0);
    end_race(game);
}

TEST(cars_at_a_crossing_pass_over_each_other)
{
    race *game = start_race(HEADER "0,0,5,5\n200,200,5,5\n200,-200,5,5\n0,0,5,5\n-200,200,5,5\n"
                                   "-200,-200,5,5\n",
                            2, 0);
    car *over = put_car(game, 0, 0, 0, 30),
        *under = put_car(game, 1, game->track.length / 2, 0, 30);
    ck_assert_float_lt(vec2_distance_squared(over->body.position, under->body.position),
                       2.1f * 2.1f);
    ck_assert_float_eq(first_impact(game, 0).closing_speed, 0);

    for (int frame = 0; frame < FRAME_RATE; frame++)
        step_piloted(game);
    ck_assert(over->speed > 30 && under->speed > 30);
    end_race(game);
}

TEST(a_barrier_stops_a_car_at_top_speed_and_damages_it)
{
    race *game = start_race(RUNWAY, 1, 0);
    car *self = put_car(game, 0, 100, 0, 0);
    self->body = chassis_at_rest(self->body.position, (vec2){0, -1});
    self->body.velocity.y = -78;

    int contacts = 0;
    for (int frame = 0; frame < FRAME_RATE; frame++) {
        race_step(game, (controls){.throttle = 1}, NULL, 0);
        contacts +=
            game->news[0].contact.closing_speed > 0 && game->news[0].contact.other == BARRIER;
        EXPECT(self->body.position.y > -14 + 2, "frame %d", frame);
    }
    ck_assert_int_eq(contacts, 1);
    ck_assert_float_eq(self->damage.grip, 0.856f);
    end_race(game);
}
