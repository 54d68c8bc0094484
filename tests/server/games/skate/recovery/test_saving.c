/* The manager is fed publications that the tests write, so that each gate can be tried alone. */
#include "rig.h"

#define HAIR 0.002f

static skate_publication riding_at(float z)
{
    rtk_transform frame = {{0, SKATE_DECK_HEIGHT, z}, RTK_NO_ROTATION};
    return (skate_publication){.state_age = 100, .root = frame, .board = frame, .category = 1};
}

static bool saves(rig *test, skate_publication physical)
{
    skate_manager_update(&test->world.manager, &test->level, ++test->world.frame, &physical,
                         &test->decisions);
    return test->decisions.saved_count == 1;
}

static void measure(rig *test, uint32_t until)
{
    while (test->world.manager.measurements < until)
        EXPECT(!saves(test, riding_at(0)), "saved at the start");
}

static bool saves_when_ready(skate_publication physical)
{
    rig *test = rig_on_flat(1);
    measure(test, 200);
    bool saved = saves(test, physical);
    rig_free(test);
    return saved;
}

static skate_checkpoint checkpoint_of(skate_publication physical)
{
    skate_rules rules = skate_default_rules();
    return skate_checkpoint_here(&rules, &physical);
}

TEST(the_history_begins_with_the_start)
{
    rig *test = rig_in_park("rail");
    const skate_history *history = &test->world.manager.history;
    ck_assert(history->count == 1 && history->entries[0].id == 0 && history->entries[0].score == 0);
    ck_assert(rtk_distance(history->entries[0].place.position, test->level.map.start.position) ==
              0);
    ck_assert_uint_eq(test->world.manager.measurements, 1);
    rig_free(test);
}

TEST(the_120th_measurement_is_the_first_that_can_save)
{
    rig *test = rig_on_flat(1);
    measure(test, 118);
    ck_assert(!saves(test, riding_at(5)));
    ck_assert(saves(test, riding_at(5)));
    ck_assert(test->world.manager.measurements == 120 && test->decisions.saved.id == 1);
    rig_free(test);
}

TEST(only_riding_and_walking_save_and_only_after_15_frames)
{
    for (int state = 0; state < SKATE_STATES; state++) {
        skate_publication physical = riding_at(5);
        physical.state = state;
        physical.state_age = 15;
        ck_assert(!saves_when_ready(physical));
        physical.state_age = 16;
        ck_assert_int_eq(saves_when_ready(physical),
                         state == SKATE_RIDING || state == SKATE_ON_FOOT);
    }
}

TEST(a_pending_teleport_an_edge_contact_or_a_correction_keeps_from_saving)
{
    skate_publication physical = riding_at(5);
    physical.teleport = SKATE_TELEPORT_REPLY;
    ck_assert(!saves_when_ready(physical));

    for (int on_foot = 0; on_foot < 2; on_foot++) {
        physical = riding_at(5);
        physical.state = on_foot ? SKATE_ON_FOOT : SKATE_RIDING;
        physical.edge_contact = true;
        ck_assert_int_eq(saves_when_ready(physical), on_foot);
        physical.edge_contact = false;
        physical.contact_correction = true;
        ck_assert_int_eq(saves_when_ready(physical), !on_foot);
    }
}

TEST(the_20_updates_after_a_save_cannot_save)
{
    rig *test = rig_on_flat(1);
    measure(test, 200);
    ck_assert(saves(test, riding_at(5)));
    for (int update = 1; update <= 20; update++)
        ck_assert(!saves(test, riding_at(10)));
    ck_assert(saves(test, riding_at(10)));
    rig_free(test);
}

TEST(a_teleport_resets_the_count_and_the_cooldown_but_not_the_history)
{
    rig *test = rig_on_flat(1);
    test->level.rules.save_cooldown = 1000;
    measure(test, 200);
    ck_assert(saves(test, riding_at(5)));

    saves(test, (skate_publication){.state = SKATE_TELEPORT, .teleport = SKATE_TELEPORT_REPLY});
    for (int measurement = 1; measurement < 120; measurement++)
        EXPECT(!saves(test, riding_at(10)), "saved at %d", measurement);
    ck_assert(saves(test, riding_at(10)));
    ck_assert_uint_eq(test->world.manager.history.count, 3);
    rig_free(test);
}

TEST(the_root_must_be_a_meter_and_a_half_from_every_entry)
{
    rig *test = rig_on_flat(1);
    test->level.rules.save_cooldown = 0;
    measure(test, 200);
    ck_assert(saves(test, riding_at(5)) && saves(test, riding_at(10)));

    /* The entries lie 0.2 m above the root. */
    float apart = sqrtf(1.5f * 1.5f - 0.2f * 0.2f);
    ck_assert(!saves(test, riding_at(5 + apart - HAIR)));
    ck_assert(saves(test, riding_at(5 + apart + HAIR)));
    rig_free(test);
}

TEST(a_candidate_must_pass_location_edge_and_ground_but_not_occupant)
{
    rig *test = rig_new();
    rig_floor(test, -50, -50, 50, 50, 0, 1);
    rig_play_area(test, -50, -50, 50, 30, 0);
    rig_strip(test, 20.3f, 0, 20.3f, 2);
    rtk_draft_edge(&test->draft, (rtk_segment){{-1, 0.3f, 10}, {1, 0.3f, 10}});
    rig_occupant(test, (rtk_vec3){0, 0, 5}, false);
    rig_start(test, RTK_ZERO, 0);
    measure(test, 200);

    ck_assert(!saves(test, riding_at(40)));
    ck_assert(!saves(test, riding_at(10)));
    ck_assert(!saves(test, riding_at(20)));
    ck_assert(saves(test, riding_at(5)));
    rig_free(test);
}

TEST(a_riding_candidate_is_the_board_raised_and_turned_around_when_reversed)
{
    skate_publication physical = riding_at(5);
    physical.board.rotation = rtk_quat_heading(1);
    physical.stance = SKATE_GOOFY;
    skate_checkpoint here = checkpoint_of(physical);
    ck_assert_float_eq_tol(here.place.position.y, SKATE_DECK_HEIGHT + 0.2f, 1e-6f);
    ck_assert_float_eq_tol(here.place.heading, 1, 1e-5f);
    ck_assert(here.place.stance == SKATE_GOOFY && here.score == 100 && !here.place.on_foot);

    physical.reversed = true;
    ck_assert_float_eq_tol(checkpoint_of(physical).place.heading, 1 - RTK_PI_F, 1e-5f);
}

static bool follows_velocity(float speed_squared, float level_squared)
{
    skate_publication physical = riding_at(5);
    physical.velocity = rtk_scale((rtk_vec3){sqrtf(level_squared), sqrtf(1 - level_squared), 0},
                                  sqrtf(speed_squared));
    return checkpoint_of(physical).place.heading > 1.5f;
}

TEST(a_fast_and_level_velocity_gives_the_heading)
{
    ck_assert(!follows_velocity(0.25f, 1));
    ck_assert(follows_velocity(0.25f + HAIR, 1));
    ck_assert(!follows_velocity(9, 0.9f - HAIR));
    ck_assert(follows_velocity(9, 0.9f + HAIR));
}

TEST(on_foot_the_candidate_is_the_root_and_scores_by_the_better_foot)
{
    skate_publication physical = {.state = SKATE_ON_FOOT,
                                  .root = {{1, 2, 3}, rtk_quat_heading(1)},
                                  .velocity = {-2, 0, 0},
                                  .foot_categories = {11, 3}};
    skate_checkpoint here = checkpoint_of(physical);
    ck_assert(here.place.position.y == 2 && here.category == 3 && here.score == 50);
    ck_assert_float_eq_tol(here.place.heading, 1, 1e-5f);

    physical.mirrored = true;
    physical.foot_categories[0] = 2;
    here = checkpoint_of(physical);
    ck_assert(here.category == 2 && here.score == 100 && !here.place.on_foot);
    ck_assert_float_eq_tol(here.place.heading, 1 - RTK_PI_F, 1e-5f);
}
