#include "motion/landing.h"
#include "rig.h"

#define OLLIE ((skate_controls){.ollie = true})

static float height_of_ollie(int frames_held)
{
    rig *test = rig_on_flat(1);
    rig_run(test, OLLIE, frames_held);
    rig_run_until(test, IDLE, SKATE_AIR);
    float highest = 0;
    for (; test->seen->state == SKATE_AIR; rig_run(test, IDLE, 1))
        highest = rtk_maxf(highest, test->seen->root.position.y - SKATE_DECK_HEIGHT);
    ck_assert_int_eq(test->seen->state, SKATE_RIDING);
    rig_free(test);
    return highest;
}

TEST(a_skater_at_rest_stays_on_four_wheels)
{
    rig *test = rig_on_flat(1);
    rig_run(test, IDLE, 600);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->state_age == 600);
    ck_assert(rtk_distance(test->seen->root.position, (rtk_vec3){0, SKATE_DECK_HEIGHT, 0}) <
              0.002f);
    rig_free(test);
}

TEST(an_ollie_pitches_the_leading_end_up_under_an_upright_rider_and_lands_level)
{
    for (int way = -1; way <= 1; way += 2) {
        rig *test = rig_on_flat(1);
        rig_throw(test, (rtk_vec3){0, 0, 4.0f * (float)way});
        rig_run(test, OLLIE, way < 0 ? 2 : 18);
        rig_run_until(test, IDLE, SKATE_AIR);
        float steepest = 0, pitch = 0;
        for (; test->seen->state == SKATE_AIR; rig_run(test, IDLE, 1)) {
            pitch = rtk_quat_forward(test->seen->board.rotation).y * (float)way;
            steepest = rtk_maxf(steepest, pitch);
            ck_assert_float_gt(rtk_quat_up(test->seen->root.rotation).y, 0.995f);
        }
        EXPECT(steepest > 0.42f && steepest < 0.64f, "the sine of the pitch reached %g", steepest);
        ck_assert(fabsf(pitch) < 0.05f && test->seen->state == SKATE_RIDING);
        rig_free(test);
    }
}

static float speed_after_pushing(int frames_on, int frames_off)
{
    rig *test = rig_on_flat(1);
    for (int frame = 0; frame < 160; frame++)
        rig_run(test, frame % (frames_on + frames_off) < frames_on ? PUSHING : IDLE, 1);
    float speed = test->seen->speed;
    rig_free(test);
    return speed;
}

TEST(tapping_the_push_is_no_faster_than_holding_it)
{
    float held = speed_after_pushing(1, 0);
    for (int frames_on = 1; frames_on < 30; frames_on++)
        ck_assert_float_le(speed_after_pushing(frames_on, 1), held + 0.05f);
}

TEST(pushing_speeds_up_and_braking_stops_without_reversing)
{
    rig *test = rig_on_flat(1);
    rig_run(test, PUSHING, 300);
    ck_assert(test->seen->pushing && test->seen->velocity.z > 7 && test->seen->velocity.z < 10);
    rig_run(test, (skate_controls){.brake = 1}, 120);
    ck_assert(test->seen->speed < 0.01f && !test->seen->reversed);
    rig_free(test);
}

TEST(leaning_carves_to_that_side_without_sliding)
{
    for (int side = -1; side <= 1; side += 2) {
        rig *test = rig_on_flat(1);
        rig_throw(test, (rtk_vec3){0, 0, 5});
        rig_run(test, (skate_controls){.steer = (float)side}, 60);
        ck_assert((float)side * test->seen->heading > 1 && (float)side * test->seen->com.x > 2);
        ck_assert_float_eq_tol(rtk_heading_of(test->seen->velocity), test->seen->heading, 0.05f);
        rig_free(test);
    }
}

TEST(a_slope_speeds_the_board_up_by_the_sine_of_its_angle)
{
    rig *test = rig_new();
    rig_strip(test, -8, 6, 40, -30);
    rig_start(test, RTK_ZERO, 0);
    rig_run(test, IDLE, 60);
    ck_assert_float_eq_tol(test->seen->speed, 9.81f * 0.6f, 0.2f);
    rig_free(test);
}

TEST(a_longer_crouch_makes_a_higher_ollie)
{
    ck_assert_float_eq_tol(height_of_ollie(1), 0.45f, 0.05f);
    ck_assert_float_eq_tol(height_of_ollie(18), 0.88f, 0.05f);
}

TEST(a_skater_rolls_back_down_a_quarter_pipe_riding_switch)
{
    rig *test = rig_in_park("quarter_pipe");
    rig_throw(test, (rtk_vec3){0, 0, 6.5f});
    while (test->seen->root.position.z < 35.5f)
        rig_run(test, IDLE, 1);
    float entry = test->seen->speed;
    rtk_quat root = test->seen->root.rotation;

    float highest = 0;
    do {
        rig_run(test, IDLE, 1);
        EXPECT(test->seen->state == SKATE_RIDING, "state %d", test->seen->state);
        highest = rtk_maxf(highest, test->seen->root.position.y);
    } while (test->seen->root.position.z >= 35.5f);

    float free_rise = entry * entry / (2 * 9.81f);
    ck_assert(highest - SKATE_DECK_HEIGHT > 0.85f * free_rise &&
              highest - SKATE_DECK_HEIGHT < free_rise);
    ck_assert(test->seen->velocity.z < -0.85f * entry && test->seen->speed < entry);
    ck_assert(test->seen->riding_switch && test->seen->reversed && test->seen->mirrored);
    ck_assert_float_eq_tol(fabsf(rtk_quat_dot(test->seen->root.rotation, root)), 1, 1e-3f);
    rig_free(test);
}

TEST(air_over_the_coping_comes_down_in_the_ramp)
{
    rig *test = rig_in_park("quarter_pipe");
    rig_throw(test, (rtk_vec3){0, 0, 10.5f});
    rig_run_until(test, IDLE, SKATE_AIR);
    ck_assert_int_gt(rig_run_until(test, IDLE, SKATE_RIDING), 50);
    rig_run(test, IDLE, 60);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->velocity.z < -7);
    rig_free(test);
}

TEST(an_ollie_clears_the_stairs)
{
    rig *test = rig_in_park("stairs");
    while (test->seen->root.position.z < 15.5f)
        rig_run(test, PUSHING, 1);
    rig_run_until(test, OLLIE, SKATE_AIR);
    rig_run_until(test, IDLE, SKATE_RIDING);
    rig_run(test, IDLE, 2);
    ck_assert(test->seen->root.position.z > 19.6f && test->seen->root.position.y < 0.11f);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->speed > 4);
    rig_free(test);
}

static rig *land_turned_by(float degrees)
{
    rig *test = rig_new();
    rig_floor(test, -50, -50, 50, 50, 0, 1);
    rig_start(test, (rtk_vec3){0, 0.8f, 0}, degrees * RTK_PI_F / 180);
    rig_throw(test, (rtk_vec3){0, 0, 5});
    while (test->seen->state == SKATE_AIR)
        rig_run(test, IDLE, 1);
    return test;
}

TEST(a_landing_is_bumped_run_out_or_lost_as_it_gets_more_sideways)
{
    rig *test = land_turned_by(25);
    bool bumped = test->seen->bump;
    rig_run(test, IDLE, 1);
    ck_assert(test->seen->state == SKATE_RIDING && (bumped || test->seen->bump));
    ck_assert_float_gt(test->seen->acceleration.x, 5);
    rig_free(test);

    test = land_turned_by(45);
    ck_assert(test->seen->state == SKATE_ON_FOOT && test->seen->running_out);
    rig_run(test, IDLE, 120);
    ck_assert(!test->seen->running_out && test->seen->speed == 0 && test->seen->com.z > 4);
    rig_free(test);

    test = land_turned_by(90);
    ck_assert(test->seen->state == SKATE_BAIL &&
              test->world.skater.bail.mishap == SKATE_BAD_LANDING);
    rig_free(test);

    test = land_turned_by(180);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->reversed);
    rig_free(test);
}

TEST(a_landing_that_is_too_hard_or_too_tilted_is_a_crash)
{
    rtk_quat level = RTK_NO_ROTATION;
    rtk_vec3 gently = {0, -1, 0};
    ck_assert_int_eq(skate_judge_landing(level, (rtk_vec3){0, -8, 0}, RTK_AXIS_Y, 9.5f),
                     SKATE_CLEAN_LANDING);
    ck_assert_int_eq(skate_judge_landing(level, (rtk_vec3){0, -9.4f, 0}, RTK_AXIS_Y, 9.5f),
                     SKATE_RUN_OUT);
    ck_assert_int_eq(skate_judge_landing(level, (rtk_vec3){0, -9.6f, 0}, RTK_AXIS_Y, 9.5f),
                     SKATE_CRASH_LANDING);
    ck_assert_int_eq(
        skate_judge_landing(rtk_quat_about(RTK_AXIS_Z, 0.85f), gently, RTK_AXIS_Y, 9.5f),
        SKATE_CLEAN_LANDING);
    ck_assert_int_eq(
        skate_judge_landing(rtk_quat_about(RTK_AXIS_Z, 0.9f), gently, RTK_AXIS_Y, 9.5f),
        SKATE_CRASH_LANDING);
}

static rig *facing_a_wall(float heading, float speed)
{
    rig *test = rig_new();
    rig_floor(test, -50, -50, 50, 50, 0, 1);
    rig_strip(test, 0.7f, 0, 0.7f, 3);
    rig_start(test, RTK_ZERO, heading);
    rig_throw(test, rtk_scale(rtk_heading_forward(heading), speed));
    return test;
}

TEST(a_hard_hit_is_a_bail_and_a_softer_one_a_stop)
{
    for (int hard = 0; hard < 2; hard++) {
        rig *test = facing_a_wall(0, hard ? 4.6f : 4.4f);
        rig_run(test, IDLE, 20);
        ck_assert_int_eq(test->seen->state, hard ? SKATE_BAIL : SKATE_RIDING);
        ck_assert_int_eq(test->world.skater.bail.mishap, hard ? SKATE_HARD_HIT : 0);
        ck_assert(hard || test->seen->speed < 0.1f);
        rig_free(test);
    }
}

TEST(a_glancing_hit_is_the_same_bump_in_both_stances)
{
    for (int goofy = 0; goofy < 2; goofy++) {
        rig *test = facing_a_wall(1.2f, 6);
        rig_command(test, goofy ? SKATE_DO_SWITCH : SKATE_DO_NOTHING);
        for (int frame = 0; frame < 30 && !test->seen->bump; frame++)
            rig_run(test, IDLE, 1);
        ck_assert(test->seen->bump && test->seen->mirrored == goofy);
        ck_assert_float_gt(test->seen->acceleration.x, 5);

        rig_run(test, IDLE, 30);
        ck_assert(test->seen->state == SKATE_RIDING && test->seen->velocity.x > 4.5f);
        rig_free(test);
    }
}

TEST(a_pedestrian_is_in_the_way)
{
    rig *test = rig_on_flat(1);
    rig_occupant(test, (rtk_vec3){0, 0, 3}, false);
    rig_throw(test, (rtk_vec3){0, 0, 6});
    rig_run_until(test, IDLE, SKATE_BAIL);
    ck_assert(test->world.skater.bail.mishap == SKATE_HARD_HIT && test->seen->com.z < 3);
    rig_free(test);
}

TEST(an_excluded_surface_and_a_fall_out_of_the_world_are_bails)
{
    rig *test = rig_in_park("water");
    rig_run_until(test, PUSHING, SKATE_BAIL);
    ck_assert(test->world.skater.bail.mishap == SKATE_EXCLUDED_SURFACE &&
              test->seen->category == 5);
    rig_free(test);

    test = rig_in_park("pit");
    rig_run_until(test, PUSHING, SKATE_BAIL);
    ck_assert(test->world.skater.bail.mishap == SKATE_OUT_OF_WORLD && test->seen->com.y < -10);
    rig_free(test);
}
