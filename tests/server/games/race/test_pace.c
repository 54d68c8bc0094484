/* The figures are those of the table in docs/race.md. */
#include <retick/random.h>

#include "fixture.h"
#include "grip.h"
#include "pace.h"
#include "test.h"

static pace_sample on_pavement(float speed, float impact_grip)
{
    return (pace_sample){.age = 1, .speed = speed, .surface_grip = 1, .impact_grip = impact_grip};
}

static pace_sample on_dirt(float speed)
{
    return (pace_sample){
        .age = 1, .speed = speed, .on_dirt = true, .surface_grip = DIRT_GRIP, .impact_grip = 1};
}

static pace_sample sliding(pace_sample sample, float slip)
{
    sample.slip = slip;
    return sample;
}

static pace_result flat_out(pace_sample sample, float steer, float hold)
{
    return pace_limit(&usual_pace, (controls){.throttle = 1, .steer = steer}, sample, hold,
                      FRAME_SECONDS);
}

static bool is_unchanged(pace_result result)
{
    return result.command.throttle == 1 && result.command.brake == 0;
}

static bool is_braking(pace_result result)
{
    return result.command.throttle == 0 && result.command.brake == ORDINARY_BRAKE;
}

static bool failed_closed(pace_result result)
{
    return is_braking(result) && result.reason == PACE_INVALID && fabsf(result.command.steer) <= 1;
}

TEST(a_healthy_car_on_pavement_is_left_alone)
{
    ck_assert(is_unchanged(flat_out(sliding(on_pavement(70, 1), 1), 1, 0)));
}

TEST(damage_counts_from_095_and_a_corner_from_035_either_way)
{
    ck_assert(is_braking(flat_out(on_pavement(40, 0.95f), 0.35f, 0)));
    ck_assert(is_braking(flat_out(on_pavement(40, 0.95f), -0.35f, 0)));
    ck_assert(is_unchanged(flat_out(on_pavement(40, nextafterf(0.95f, 1)), 1, 0)));
    ck_assert(is_unchanged(flat_out(on_pavement(40, 0.856f), nextafterf(0.35f, 0), 0)));
    ck_assert(is_unchanged(flat_out(on_pavement(40, 0.856f), nextafterf(-0.35f, 0), 0)));
}

TEST(the_dirt_target_falls_from_19_to_13_with_steering_and_slip)
{
    ck_assert_float_eq(flat_out(on_dirt(10), 0, 0).target, 19);
    ck_assert_float_lt(flat_out(on_dirt(10), -0.2f, 0).target, 19);
    ck_assert_float_lt(flat_out(sliding(on_dirt(10), 0.1f), 0, 0).target, 19);
    ck_assert_float_eq(flat_out(sliding(on_dirt(10), 1), 1, 0).target, 13);
}

TEST(the_damage_target_falls_from_28_to_18_5_with_damage_steering_and_slip)
{
    ck_assert_float_eq(flat_out(on_pavement(10, 0.95f), 0.35f, 0).target, 28);
    ck_assert_float_lt(flat_out(on_pavement(10, 0.9f), 0.35f, 0).target, 28);
    ck_assert_float_lt(flat_out(on_pavement(10, 0.95f), 0.5f, 0).target, 28);
    ck_assert_float_lt(flat_out(sliding(on_pavement(10, 0.95f), 0.1f), 0.35f, 0).target, 28);
    ck_assert_float_eq(flat_out(sliding(on_pavement(10, 0.856f), 1), 1, 0).target, 18.5f);
}

TEST(braking_starts_just_above_the_target_plus_1_8)
{
    ck_assert_float_eq(flat_out(on_dirt(19 + 1.8f), 0, 0).command.brake, 0);
    ck_assert(is_braking(flat_out(on_dirt(nextafterf(19 + 1.8f, 99)), 0, 0)));
    ck_assert_float_eq(flat_out(on_pavement(28 + 1.8f, 0.95f), 0.35f, 0).command.brake, 0);
    ck_assert(is_braking(flat_out(on_pavement(nextafterf(28 + 1.8f, 99), 0.95f), 0.35f, 0)));
}

TEST(the_brake_is_held_for_0_12_seconds_and_then_a_slow_car_launches)
{
    pace_result result = flat_out(on_dirt(30), 0, 0);
    for (int frame = 1; frame <= 12; frame++) {
        result = flat_out(on_dirt(3), 0, result.hold);
        ck_assert(frame / 60.0 < 0.12 ? is_braking(result) : is_unchanged(result));
    }
}

TEST(the_throttle_is_capped_from_6_5_up)
{
    ck_assert(is_unchanged(flat_out(on_dirt(nextafterf(6.5f, 0)), 0, 0)));

    controls dirt = flat_out(on_dirt(6.5f), 0, 0).command;
    controls damage = flat_out(on_pavement(6.5f, 0.9f), 1, 0).command;
    ck_assert(dirt.throttle > 0 && dirt.throttle < 1 && dirt.brake == 0);
    ck_assert(damage.throttle > 0 && damage.throttle < 1 && damage.brake == 0);
}

TEST(a_bad_sample_fails_closed)
{
    const pace_sample samples[] = {
        {.age = 0, .surface_grip = 1, .impact_grip = 1},
        {.age = 2, .surface_grip = 1, .impact_grip = 1},
        {.age = 1, .on_dirt = true, .surface_grip = 1, .impact_grip = 1},
        {.age = 1, .surface_grip = DIRT_GRIP, .impact_grip = 1},
        {.age = 1, .surface_grip = NAN, .impact_grip = 1},
        on_pavement(NAN, 1),
        on_pavement(INFINITY, 1),
        on_pavement(-1, 1),
        on_pavement(10, NAN),
        on_pavement(10, nextafterf(0.856f, 0)),
        on_pavement(10, nextafterf(1, 2)),
        sliding(on_dirt(10), NAN),
        sliding(on_dirt(10), INFINITY),
    };
    for (size_t i = 0; i < COUNT(samples); i++)
        EXPECT(failed_closed(flat_out(samples[i], 0, 0)), "sample %zu", i);
}

TEST(a_bad_frame_time_or_command_fails_closed)
{
    const float times[] = {0, -FRAME_SECONDS, NAN, INFINITY, 0.26f};
    for (size_t i = 0; i < COUNT(times); i++)
        ck_assert(failed_closed(
            pace_limit(&usual_pace, (controls){.throttle = 1}, on_dirt(1), 0, times[i])));

    const controls commands[] = {
        {.throttle = NAN}, {.throttle = 1.01f}, {.throttle = -0.01f}, {.steer = NAN},
        {.steer = -1.01f}, {.brake = NAN},      {.brake = 1.01f},     {.brake = -0.01f},
    };
    for (size_t i = 0; i < COUNT(commands); i++)
        ck_assert(
            failed_closed(pace_limit(&usual_pace, commands[i], on_dirt(1), 0, FRAME_SECONDS)));
}

TEST(failing_closed_keeps_the_steering_and_a_harder_brake)
{
    controls given = {.steer = 0.5f, .brake = 1};
    controls result = pace_limit(&usual_pace, given, on_dirt(NAN), 0, FRAME_SECONDS).command;
    ck_assert(result.steer == 0.5f && result.brake == 1);
}

TEST(over_200000_samples_it_never_steers_adds_throttle_or_weakens_a_brake)
{
    rtk_random random = rtk_random_seed(1, 0);
    int reasons[PACE_INVALID + 1] = {0};
    float hold = 0;
    for (int i = 0; i < 200000; i++) {
        controls given = {0};
        given.throttle = rtk_random_between(&random, 0, 1);
        given.steer = rtk_random_between(&random, -1, 1);
        given.brake = i % 2 ? rtk_random_between(&random, 0, 1) : 0;
        pace_sample sample = rtk_random_below(&random, 3) ? on_pavement(0, 1) : on_dirt(0);
        sample.speed = rtk_random_between(&random, 0, 40);
        sample.slip = rtk_random_between(&random, 0, 1);
        sample.impact_grip = rtk_random_between(&random, 0.856f, 1);

        pace_result result =
            pace_limit(&usual_pace, given, sample, hold, rtk_random_between(&random, 0.001f, 0.2f));
        controls made = result.command;
        EXPECT(made.steer == given.steer, "sample %d steers", i);
        EXPECT(made.throttle >= 0 && made.throttle <= given.throttle, "sample %d adds throttle", i);
        EXPECT(made.brake <= 1 && made.brake >= given.brake, "sample %d weakens the brake", i);
        hold = result.hold;
        reasons[result.reason]++;
    }
    for (int reason = 0; reason < PACE_INVALID; reason++)
        ck_assert_int_gt(reasons[reason], 1000);
    ck_assert_int_eq(reasons[PACE_INVALID], 0);
}
