#include <retick/math.h>
#include <retick/random.h>

#include "chassis.h"
#include "test.h"

static chassis rolling(float speed)
{
    chassis body = chassis_at_rest((vec2){0, 0}, (vec2){1, 0});
    body.velocity.x = speed;
    return body;
}

static chassis drive(chassis body, controls input, float lateral_grip, float seconds)
{
    for (int frame = 0; frame < seconds * FRAME_RATE; frame++)
        chassis_step(&body, input, lateral_grip);
    return body;
}

/* How hard the tires turn a car that is given full steer at 30 m/s. */
static float cornering(float lateral_grip)
{
    chassis before = drive(rolling(30), (controls){.steer = 1}, lateral_grip, 1), after = before;
    chassis_step(&after, (controls){.steer = 1}, lateral_grip);
    return vec2_cross(before.forward, vec2_sub(after.velocity, before.velocity)) * FRAME_RATE;
}

TEST(drag_balances_the_engine_at_77_meters_a_second)
{
    ck_assert_float_eq_tol(drive(rolling(0), (controls){.throttle = 1}, 1, 90).velocity.x, 77, 1);
}

TEST(the_brake_stops_a_car_and_holds_it)
{
    chassis stopped = drive(rolling(30), (controls){.brake = 1}, 1, 4);
    chassis later = drive(stopped, (controls){.brake = 1, .steer = 1}, 1, 2);
    ck_assert(stopped.position.x > 30 && stopped.position.x < 40);
    ck_assert(later.position.x == stopped.position.x && later.velocity.x == 0);
}

TEST(reverse_backs_up_slowly)
{
    chassis body = drive(rolling(0), (controls){.throttle = 1, .reverse = true}, 1, 20);
    ck_assert(body.velocity.x < -5 && body.velocity.x > -8);
}

TEST(at_walking_pace_a_car_goes_where_its_wheels_point)
{
    chassis body = drive(rolling(3), (controls){.steer = 0.5f}, 1, 1);
    float expected = 0.5f * chassis_steering_lock(3) / WHEELBASE;
    ck_assert_float_eq_tol(body.yaw_rate / vec2_length(body.velocity), expected, 0.01f);
}

TEST(at_the_limit_cornering_falls_with_the_grip)
{
    ck_assert(cornering(1) > 11 && cornering(1) < 16);
    ck_assert_float_eq_tol(cornering(0.7f) / cornering(1), 0.7f, 0.08f);
}

TEST(a_car_that_coasts_into_a_bend_too_fast_understeers)
{
    chassis body = drive(rolling(30), (controls){.steer = 1}, 1, 2);
    float speed = vec2_length(body.velocity);
    ck_assert_float_lt(body.yaw_rate / speed, 0.8f * chassis_steering_lock(speed) / WHEELBASE);
    ck_assert_float_lt(chassis_slip(&body, speed), 0.2f);
}

TEST(full_throttle_in_a_tight_bend_spins_a_car_and_wears_its_tires)
{
    chassis body = rolling(15);
    float most_slip = 0;
    for (int frame = 0; frame < 5 * FRAME_RATE; frame++) {
        chassis_step(&body, (controls){.throttle = 1, .steer = 1}, 1);
        most_slip = fmaxf(most_slip, chassis_slip(&body, vec2_length(body.velocity)));
    }
    ck_assert_float_gt(most_slip, 0.57f);
    ck_assert_float_gt(body.tire_wear, 0);
    ck_assert_float_eq(drive(rolling(15), (controls){.throttle = 1}, 1, 5).tire_wear, 0);
}

TEST(no_controls_exceed_the_stated_acceleration)
{
    rtk_random random = rtk_random_seed(2, 0);
    chassis body = rolling(0);
    controls input = {0};
    for (int frame = 0; frame < 100000; frame++) {
        if (frame % 500 == 0)
            body = rolling(rtk_random_between(&random, -10, 80));
        if (frame % 25 == 0) {
            input.throttle = (float)rtk_random_below(&random, 2);
            input.brake = rtk_random_below(&random, 3) / 2.0f;
            input.steer = rtk_random_between(&random, -1, 1);
        }
        vec2 before = body.velocity;
        chassis_step(&body, input, 1);
        float acceleration = vec2_length(vec2_sub(body.velocity, before)) * FRAME_RATE;
        EXPECT(acceleration <= chassis_most_acceleration(vec2_length(before)), "frame %d", frame);
    }
}

/* The sideways acceleration that full lock settles to, with the throttle holding the speed. */
static float steady_cornering(float speed)
{
    chassis body = rolling(speed);
    for (int frame = 0; frame < 20 * FRAME_RATE; frame++) {
        float throttle = rtk_clampf(speed - vec2_length(body.velocity), 0, 1);
        body.tire_wear = 0;
        chassis_step(&body, (controls){throttle, rtk_minf(frame / 300.0f, 1), 0, false}, 1);
    }
    return vec2_length(body.velocity) * body.yaw_rate;
}

/* tools/benchmarks/race_study.py gives its point mass this limit. */
TEST(a_car_corners_steadily_at_a_little_under_13_5_meters_a_second_squared)
{
    float most = 0;
    for (int speed = 15; speed <= 55; speed += 10)
        most = rtk_maxf(most, steady_cornering(speed));
    ck_assert(most > 13 && most < 13.5f);
}
