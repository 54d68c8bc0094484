#include "rig.h"

/* Returns what was decided, and runs on to the frame at the new place. */
static skate_decisions bail_and_recover(rig *test)
{
    rig_command(test, SKATE_DO_BAIL);
    rig_run_until(test, IDLE, SKATE_TELEPORT);
    skate_decisions decisions = test->decisions;
    rig_run(test, IDLE, 2);
    return decisions;
}

static void remember(rig *test, float z, uint8_t stance)
{
    skate_history_add(&test->world.manager.history,
                      (skate_checkpoint){.place = {{0, 0.3f, z}, 1, stance, false}, .score = 100});
}

TEST(open_ground_brings_the_skater_back_at_the_center_of_mass_with_the_riding_heading)
{
    rig *test = rig_on_flat(1);
    rig_run(test, (skate_controls){.push = 1, .steer = 0.3f}, 90);
    float heading = test->seen->heading;
    rig_command(test, SKATE_DO_BAIL);
    rig_run_until(test, IDLE, SKATE_TELEPORT);

    const skate_recovery *recovery = &test->decisions.recovery;
    ck_assert(test->decisions.candidate_count == 1 && recovery->source == SKATE_FROM_CURRENT);
    ck_assert(rtk_distance(recovery->place.position, test->seen->com) == 0);
    ck_assert(recovery->place.heading == heading && heading > 0.5f);
    rig_free(test);
}

TEST(a_request_and_a_reply_come_before_any_body_moves)
{
    rig *test = rig_on_flat(1);
    rig_run(test, PUSHING, 60);
    rig_command(test, SKATE_DO_BAIL);
    skate_publication before;
    do {
        before = *test->seen;
        rig_run(test, IDLE, 1);
    } while (test->seen->state == SKATE_BAIL);
    skate_reply place = test->decisions.recovery.place;

    for (int phase = SKATE_TELEPORT_REQUEST; phase <= SKATE_TELEPORT_REPLY; phase++) {
        ck_assert(test->seen->state == SKATE_TELEPORT && test->seen->teleport == phase);
        ck_assert(test->seen->ragdoll);
        ck_assert_mem_eq(test->seen->limbs, before.limbs, sizeof before.limbs);
        ck_assert_int_eq(test->seen->reply.position.z == place.position.z,
                         phase == SKATE_TELEPORT_REPLY);
        rig_run(test, PUSHING, 1);
    }
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->state_age == 0);
    ck_assert(!test->seen->ragdoll && test->seen->speed == 0);
    ck_assert(test->seen->root.position.z == place.position.z);
    ck_assert_uint_eq(test->world.manager.measurements, 1);
    rig_free(test);
}

static skate_candidate first_candidate_of_a_second_bail(int frames_after_recovery)
{
    rig *test = rig_on_flat(1);
    ck_assert_int_eq(bail_and_recover(test).recovery.source, SKATE_FROM_CURRENT);
    rig_run(test, IDLE, frames_after_recovery - 3);
    skate_candidate first = bail_and_recover(test).candidates[0];
    rig_free(test);
    return first;
}

TEST(the_current_spot_is_skipped_within_120_frames_of_a_current_recovery)
{
    ck_assert_int_eq(first_candidate_of_a_second_bail(120).verdict.rejected, SKATE_BY_REPEAT);
    ck_assert_int_eq(first_candidate_of_a_second_bail(121).verdict.rejected, SKATE_ACCEPTED);
}

TEST(a_checkpoint_is_removed_and_then_tested_for_location_and_occupant_only)
{
    rig *test = rig_new();
    rig_floor(test, -5, -5, 5, 5, 0, 5);
    rig_play_area(test, -50, -50, 50, 35, 0);
    rig_occupant(test, (rtk_vec3){0, 0, 30}, false);
    rig_start(test, RTK_ZERO, 0);
    remember(test, 20, SKATE_GOOFY); /* over nothing, which is not tested again */
    remember(test, 30, SKATE_REGULAR);
    remember(test, 40, SKATE_REGULAR);
    remember(test, 10, SKATE_REGULAR);

    skate_decisions made = bail_and_recover(test);
    const int expected[][3] = {{SKATE_NO_CHECKPOINT, 0, SKATE_BY_GROUND},
                               {3, 100, SKATE_BY_LOCATION},
                               {2, 100, SKATE_BY_OCCUPANT},
                               {1, 100, SKATE_ACCEPTED}};
    ck_assert_uint_eq(made.candidate_count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        ck_assert_int_eq(made.candidates[i].checkpoint, expected[i][0]);
        ck_assert_int_eq(made.candidates[i].rank, expected[i][1]);
        ck_assert_int_eq(made.candidates[i].verdict.rejected, expected[i][2]);
    }
    ck_assert_uint_eq(test->world.manager.history.count, 2);
    ck_assert(test->seen->stance == SKATE_GOOFY && test->seen->mirrored);
    ck_assert_float_eq_tol(test->seen->heading, 1, 1e-5f);
    rig_free(test);
}

TEST(an_empty_history_falls_back_on_the_start_with_the_present_stance)
{
    rig *test = rig_new();
    rig_floor(test, -20, -20, 20, 20, 0, 8);
    rig_play_area(test, 10, 10, 11, 11, 0);
    rig_start(test, (rtk_vec3){1, 0, 2}, 0.5f);
    rig_command(test, SKATE_DO_SWITCH);

    skate_decisions made = bail_and_recover(test);
    ck_assert(made.candidate_count == 3 && made.candidates[1].rank == -100);
    ck_assert(made.recovery.source == SKATE_FROM_FALLBACK && made.recovery.place.position.z == 2);
    ck_assert(test->seen->state == SKATE_RIDING && test->seen->stance == SKATE_GOOFY);
    rig_free(test);
}

TEST(category_8_brings_the_skater_back_on_foot)
{
    rig *test = rig_on_flat(8);
    ck_assert(bail_and_recover(test).recovery.place.on_foot);
    ck_assert_int_eq(test->seen->state, SKATE_ON_FOOT);
    rig_free(test);
}

TEST(the_marker_is_returned_to_and_removes_nothing)
{
    rig *test = rig_on_flat(1);
    rig_command(test, SKATE_DO_TO_MARKER);
    ck_assert_int_eq(test->seen->state, SKATE_RIDING);

    rig_run(test, PUSHING, 60);
    float marked = test->seen->root.position.z;
    rig_command(test, SKATE_DO_SET_MARKER);
    for (int visit = 0; visit < 2; visit++) {
        rig_run(test, PUSHING, 200);
        uint32_t entries = test->world.manager.history.count;
        rig_command(test, SKATE_DO_TO_MARKER);
        ck_assert(test->decisions.recovery.source == SKATE_FROM_MARKER);
        rig_run(test, IDLE, 2);
        ck_assert(test->seen->root.position.z == marked);
        ck_assert(test->world.manager.history.count == entries && entries > 2);
    }
    rig_free(test);
}

TEST(a_walker_who_is_falling_cannot_set_the_marker)
{
    rig *test = rig_in_park("pit");
    rig_command(test, SKATE_DO_STEP_OFF);
    while (test->seen->root.position.y > -1)
        rig_run(test, PUSHING, 1);
    rig_command(test, SKATE_DO_SET_MARKER);
    ck_assert(test->seen->state == SKATE_ON_FOOT && !test->world.manager.has_marker);
    rig_free(test);
}
