#include "pilot/station.h"
#include "scene.h"
#include "test.h"
#include "world/roster.h"

#include <stdlib.h>

static void install(scene *it, weapon which)
{
    arsenal_install(&it->world.now.ship.arsenal, which);
}

TEST(source_is_a_target_from_screen_y_minus_16_to_144_and_32_above_the_ship)
{
    const struct {
        int32_t y, ship_y;
        bool wanted;
    } cases[] = {
        {-17, 150, false}, {-16, 150, true},  {100, 140, true},
        {101, 140, false}, {170, 150, false}, {145, 182, false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        scene *it = scene_open();
        scene_put_ship(it, 160, cases[i].ship_y);
        uint32_t id = scene_add(it, KIND_WALL_SHOOTER, 100, cases[i].y);
        ck_assert_msg((scene_decide(it).mission.target == id) == cases[i].wanted, "case %zu", i);
        free(it);
    }
}

TEST(target_is_kept_although_a_nearer_one_turns_up)
{
    scene *it = scene_open();
    uint32_t first = scene_add(it, KIND_WALL_SHOOTER, 40, 20);
    scene_fly(it);
    uint32_t nearer = scene_add(it, KIND_WALL_SHOOTER, 160, 20);
    ck_assert_uint_eq(scene_decide(it).mission.target, first);

    it->pilot.memory = (pilot_memory){0};
    ck_assert_uint_eq(scene_decide(it).mission.target, nearer);
    free(it);
}

TEST(source_beyond_a_wall_is_not_chased)
{
    scene *it = scene_open();
    scene_add_wall(it, (box){96, -200, 120, 400});
    scene_add(it, KIND_WALL_SHOOTER, 40, 20);
    ck_assert_int_eq(scene_decide(it).mission.goal, GOAL_PROGRESS);
    free(it);
}

TEST(station_is_for_a_weapon_that_is_installed)
{
    scene *it = scene_open();
    scene_add_wall(it, (box){0, -200, 64, 400});
    scene_add(it, KIND_WALL_SHOOTER, 62, 20);
    ck_assert_int_eq(scene_decide(it).mission.goal, GOAL_PROGRESS);

    install(it, WEAPON_WINGS);
    mission chosen = scene_decide(it).mission;
    ck_assert_int_eq(chosen.weapon, WEAPON_WINGS);
    ck_assert_int_eq(chosen.at.x, 62 + 14);
    free(it);
}

TEST(side_shot_is_led_to_where_the_target_will_be)
{
    scene *it = scene_still();
    install(it, WEAPON_SIDE);
    scene_put_ship(it, 60, 60);
    uint32_t id = scene_add(it, KIND_FIXED_HEAD, 160, 40);
    scene_body(it, id)->arc = (arc){scene_body(it, id)->home, SOUTH, .step = 2 * STEP_PIXEL};

    mission chosen = scene_decide(it).mission;
    int32_t frames = (160 - chosen.at.x - 12) / 8 + 1;
    ck_assert_int_eq(chosen.weapon, WEAPON_SIDE);
    ck_assert_int_eq(chosen.at.y, SCENE_SCROLL + 40 + 2 * frames);
    free(it);
}

TEST(far_eye_is_not_shot_at_through_the_dead_one)
{
    scene *it = scene_still();
    install(it, WEAPON_SIDE);
    scene_put_ship(it, 100, 60);
    scene_add(it, KIND_EYE, 208, 60);
    ck_assert_int_eq(scene_decide(it).mission.weapon, WEAPON_SIDE);

    scene_add(it, KIND_DEAD_EYE, 170, 60);
    ck_assert_int_ge(scene_decide(it).mission.at.x, 208);
    free(it);
}

TEST(heads_above_the_screen_count_and_fixed_ones_come_first)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    const body *target = scene_body(it, scene_decide(it).mission.target);
    ck_assert_int_eq(target->kind, KIND_FIXED_HEAD);
    ck_assert_int_lt(body_hull(target).bottom, it->seen.ship.flight.scroll);
    free(it);
}

TEST(ship_returns_from_the_top_of_the_arena_to_kill_the_main_head_with_any_loadout)
{
    for (int side = 0; side <= 1; side++) {
        scene *it = scene_boss(STAGE_FIRST_BOSS, 3);
        if (side)
            install(it, WEAPON_SIDE);
        scene_kill_guards(it);
        it->world.now.furthest = it->file.level.stages[STAGE_FIRST_BOSS].end;
        it->world.now.ship.flight.scroll = it->world.now.furthest;
        scene_put_ship(it, 160, 100);
        scene_first(it, KIND_MAIN_HEAD)->health = 10;

        ck_assert_uint_eq(scene_decide(it).mission.target, scene_first(it, KIND_MAIN_HEAD)->id);
        for (int i = 0; i < 1000 && scene_first(it, KIND_MAIN_HEAD); i++)
            scene_fly(it);
        ck_assert_ptr_null(scene_first(it, KIND_MAIN_HEAD));
        ck_assert_int_eq(it->world.now.ship.shields, FULL_SHIELDS);
        free(it);
    }
}

TEST(pickup_is_fetched_but_a_rear_shot_is_avoided_even_on_the_route)
{
    scene *it = scene_open();
    scene_add(it, KIND_REAR_SHOT, 160, 60);
    scene_add(it, KIND_WINGS, 60, -100);
    for (int i = 0; i < 300; i++)
        scene_fly(it);

    ck_assert_uint_eq(it->world.now.ship.arsenal.installed,
                      WEAPON_BIT(WEAPON_CENTER) | WEAPON_BIT(WEAPON_WINGS));
    free(it);
}

TEST(target_without_a_path_is_a_fault_of_the_mission)
{
    scene *it = scene_open();
    uint32_t id = scene_add(it, KIND_WALL_SHOOTER, 100, 20);
    scene_body(it, id)->motion = MOTION_TREMBLE;

    decision made = scene_decide(it);
    ck_assert_int_eq(made.fault, FAULT_MISSION);
    ck_assert_int_eq(made.mission.goal, GOAL_PROGRESS);
    free(it);
}

TEST(pilot_that_makes_no_headway_backs_out_and_tries_another_target)
{
    scene *it = scene_still();
    uint32_t near = scene_add(it, KIND_FIXED_HEAD, 160, 40);
    uint32_t far = scene_add(it, KIND_FIXED_HEAD, 40, 40);

    /* The world stands still, as if no proposal had any effect. */
    for (int i = 0; i < PATIENCE; i++)
        EXPECT(scene_decide(it).mission.target == near, "gave up in frame %d", i);
    for (int i = 0; i < BACK_OUT_FRAMES; i++) {
        decision made = scene_decide(it);
        EXPECT(made.mission.goal == GOAL_BACK_OUT && made.proposed.y == 1, "frame %d", i);
    }
    ck_assert_uint_eq(scene_decide(it).mission.target, far);
    free(it);
}
