#include "rig.h"

TEST(a_skater_steps_off_walks_and_steps_on)
{
    rig *test = rig_on_flat(1);
    rig_command(test, SKATE_DO_STEP_OFF);
    ck_assert(test->seen->state == SKATE_ON_FOOT && !test->seen->running_out);
    ck_assert_float_eq_tol(test->seen->root.position.y, 0, 1e-5f);

    rig_run(test, PUSHING, 120);
    ck_assert(test->seen->root.position.z > 3.5f && !test->seen->contact_correction);
    rig_command(test, SKATE_DO_STEP_ON);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->velocity.z > 2);
    rig_free(test);
}

TEST(stairs_are_walked_up)
{
    rig *test = rig_in_park("stairs");
    test->level.map.start = (rtk_location){.position = {15, 0, 21}, .heading = RTK_PI_F};
    skate_world_begin(&test->world, &test->level, SKATE_GOOFY, &test->decisions);
    rig_command(test, SKATE_DO_STEP_OFF);
    rig_run(test, PUSHING, 180);
    ck_assert(test->seen->state == SKATE_ON_FOOT && test->seen->root.position.z < 17);
    ck_assert_float_eq_tol(test->seen->root.position.y, 0.9f, 1e-4f);
    rig_free(test);
}

TEST(a_wall_stops_a_walker_with_a_contact_correction)
{
    rig *test = rig_in_park("wall");
    rig_command(test, SKATE_DO_STEP_OFF);
    rig_run(test, PUSHING, 400);
    ck_assert(test->seen->state == SKATE_ON_FOOT && test->seen->contact_correction);
    ck_assert_float_eq_tol(test->seen->root.position.z, -23.75f, 0.02f);
    rig_free(test);
}

TEST(each_foot_feels_its_own_surface)
{
    rig *test = rig_new();
    rig_floor(test, 0, -9, 9, 9, 0, 3);
    rig_floor(test, -9, -9, 0, 9, 0, 11);
    rig_start(test, RTK_ZERO, 0);
    rig_command(test, SKATE_DO_STEP_OFF);
    ck_assert(test->seen->foot_categories[0] == 3 && test->seen->foot_categories[1] == 11);
    rig_free(test);
}

TEST(a_walker_bails_in_water_and_in_the_pit)
{
    const char *const places[] = {"water", "pit"};
    const enum skate_mishap mishaps[] = {SKATE_EXCLUDED_SURFACE, SKATE_OUT_OF_WORLD};
    for (size_t i = 0; i < COUNT(places); i++) {
        rig *test = rig_in_park(places[i]);
        rig_command(test, SKATE_DO_STEP_OFF);
        rig_run_until(test, PUSHING, SKATE_BAIL);
        ck_assert_int_eq(test->world.skater.bail.mishap, mishaps[i]);
        rig_free(test);
    }
}
