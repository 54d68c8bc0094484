/* Attacking, defending and running side by side. RUNWAY's first bend is to the left, at 1,060 m. */
#include "fixture.h"
#include "test.h"

static const intention *wish_of(const race *game, int id)
{
    return &game->state.drivers[id].wish;
}

static int contacts_of(const race *game)
{
    int count = 0;
    for (int id = 0; id < game->car_count; id++)
        count += game->news[id].contact.closing_speed > 0;
    return count;
}

TEST(a_faster_driver_attacks_and_gets_past_without_a_touch)
{
    race *game = start_race(track_named("paved"), 2, 1);
    const car *cars = game->state.all.cars;
    game->lunges = 0;
    game->state.drivers[0].boldness = 0.88f;
    game->state.drivers[1].boldness = 1;

    bool seen[TACTIC_COUNT] = {0};
    while (!cars[1].finished) {
        step_piloted(game);
        seen[wish_of(game, 1)->tactic] = true;
        EXPECT(contacts_of(game) == 0, "a touch at %g m", cars[1].progress);
    }
    ck_assert(seen[TACTIC_ATTACK] && seen[TACTIC_ALONGSIDE] && !seen[TACTIC_LUNGE]);
    ck_assert(!cars[0].finished);
    end_race(game);
}

TEST(a_driver_often_defends_the_inside_against_a_car_close_behind_and_never_against_a_far_one)
{
    int defended = 0;
    for (uint64_t trial = 0; trial < 16; trial++) {
        bool close = trial % 2;
        race *game = start_race(RUNWAY, 2, trial / 2);
        put_car(game, 0, 940, -4, 45);
        put_car(game, 1, close ? 925 : 880, -4, 45);
        for (int frame = 0; frame < 10; frame++)
            step_piloted(game);
        if (wish_of(game, 0)->tactic == TACTIC_DEFEND) {
            ck_assert(close && wish_of(game, 0)->side == 1 && game->state.drivers[0].lane > 0);
            defended++;
        }
        end_race(game);
    }
    ck_assert(defended >= 2 && defended < 8);
}

TEST(two_cars_take_a_bend_side_by_side_each_in_its_half)
{
    race *game = start_race(RUNWAY, 2, 1);
    const car *inside = put_car(game, 0, 950, 2, 35), *outside = put_car(game, 1, 950, -2, 35);
    game->lunges = 0;
    while (inside->progress < 1110) {
        step_piloted(game);
        EXPECT(contacts_of(game) == 0, "a touch at %g m", inside->progress);
        EXPECT(inside->at.offset < 6 && outside->at.offset > -6, "off at %g m", inside->progress);
    }
    ck_assert(inside->at.offset > outside->at.offset && outside->progress > 1085);
    end_race(game);
}

/* This circuit's first bend is a fast one to the left, at 180 m. */
static float speed_near_the_bend(float lunges)
{
    race *game = start_race(track_named("dirt"), 2, 1);
    const car *attacker = put_car(game, 0, 17, 2, 48);
    put_car(game, 1, 20, -2, 48);
    game->lunges = lunges;
    while (attacker->progress < 130)
        step_piloted(game);

    ck_assert((wish_of(game, 0)->tactic == TACTIC_LUNGE) == (lunges > 0));
    float speed = attacker->speed;
    end_race(game);
    return speed;
}

TEST(a_lunge_brakes_later_than_the_plan)
{
    ck_assert_float_gt(speed_near_the_bend(1), speed_near_the_bend(0) + 1);
}

static int frames_off_when_wrecked(float damaged_grip)
{
    int frames = 0;
    race *game = start_race(track_named("paved"), 1, 1);
    car *self = &game->state.all.cars[0];
    self->damage.grip = LEAST_IMPACT_GRIP;
    game->pace.damaged_grip = damaged_grip;
    while (!self->finished) {
        step_piloted(game);
        frames += circuit_is_dirt(&game->track, self->at);
    }
    end_race(game);
    return frames;
}

TEST(the_damage_rule_keeps_a_wrecked_car_on_the_road)
{
    ck_assert_int_lt(2 * frames_off_when_wrecked(0.95f), frames_off_when_wrecked(0));
}
