/* What docs/shooter.md claims, on a few seeds. tools/benchmarks/shooter_sweep.py runs a hundred. */
#include "level/built_in.h"
#include "level/generator.h"
#include "scene.h"
#include "survey.h"
#include "test.h"

#include <stdlib.h>

enum {
    MOST_FRAMES = 20000
};

static void assert_sound(const survey *run)
{
    ck_assert_int_eq(run->hit_while_verified, 0);
    ck_assert_int_eq(run->faults, 0);
    ck_assert_int_ge(run->verified, run->frames * 9 / 10);
    ck_assert_int_eq(run->wrong, 0);
    ck_assert_int_eq(run->uncovered, 0);
    ck_assert_int_eq(run->unforeseen, 0);
    ck_assert_int_eq(run->needlessly_vague, 0);
    ck_assert_int_lt(run->lost, run->forecasts / 20);
}

TEST(pilot_completes_the_level_unhurt_and_its_forecasts_hold)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        survey run = survey_game((test_setup){.seed = seed, .pilot = true}, false, MOST_FRAMES);
        ck_assert_int_eq(run.stage, STAGE_COMPLETE);
        ck_assert_int_eq(run.shields_lost, 0);
        ck_assert_int_ge(run.frames, 8000);
        ck_assert_int_gt(run.frames_backing, 20);
        ck_assert(run.had_side_shot && !run.had_rear_shot);

        assert_sound(&run);
        ck_assert_int_ge(run.exact, 100000);
        ck_assert_int_ge(run.hulls, 250000);
        ck_assert_int_lt(run.box_sides / (2 * run.hulls), 32);
    }
}

TEST(forward_only_ship_completes_the_level)
{
    test_setup setup = {.seed = 3, .pilot = true, .settings = {"loadout=forward"}};
    survey run = survey_game(setup, false, MOST_FRAMES);
    ck_assert_int_eq(run.stage, STAGE_COMPLETE);
    ck_assert(!run.had_side_shot && !run.had_rear_shot);
    assert_sound(&run);
}

TEST(game_may_begin_at_any_stage)
{
    const char *const stages[] = {"stage=entry",      "stage=bends",    "stage=first_boss",
                                  "stage=first_shop", "stage=corridor", "stage=final_boss",
                                  "stage=last_shop"};
    for (size_t i = 0; i < COUNT(stages); i++) {
        test_setup setup = {4, true, .settings = {stages[i], "forecast_stride=1", "loadout=rear"}};
        ck_assert_int_eq(survey_game(setup, false, 1).stage, i);
        survey run = survey_game(setup, false, 200);
        ck_assert_int_eq(run.shields_lost + run.wrong + run.uncovered + run.unforeseen, 0);
    }
}

TEST(ship_at_the_very_end_of_the_entry_pocket_can_still_back_out)
{
    scene *it = scene_of_text(built_in_level, STAGE_ENTRY);
    for (int frame = 0; frame < 600; frame++) {
        it->world.now.ship.shields = FULL_SHIELDS;
        scene_step(it, (stick){0, -1}, true);
    }

    int32_t dead_end = it->world.now.furthest;
    ck_assert_int_eq(it->world.now.ship.flight.at.y, dead_end + BOTTOM_EDGE);
    for (int frame = 0; frame < 1500 && it->world.now.furthest > dead_end - 100; frame++)
        scene_fly(it);
    ck_assert_int_eq(it->world.now.furthest, dead_end - 100);
    free(it);
}

TEST(ship_dies_with_no_input_and_with_random_input)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        ck_assert_int_eq(survey_game((test_setup){.seed = seed}, false, MOST_FRAMES).stage,
                         STAGE_DEAD);
        ck_assert_int_eq(survey_game((test_setup){.seed = seed}, true, MOST_FRAMES).stage,
                         STAGE_DEAD);
    }
}

TEST(linear_predictor_is_hurt_and_its_forecasts_fail)
{
    test_setup setup = {1, true, .settings = {"predictor=linear", "stage=final_boss"}};
    survey run = survey_game(setup, false, 2000);
    ck_assert_int_gt(run.shields_lost, 0);
    ck_assert_int_gt(run.wrong, 0);
    ck_assert_int_gt(run.uncovered, 0);
    ck_assert_int_gt(run.unforeseen, 0);
}

TEST(pilot_completes_a_generated_level_and_every_frame_of_it_would_load)
{
    level_text text;
    level_generate(&text, 2);
    scene *it = scene_of_text(text.bytes, STAGE_ENTRY);

    for (int frame = 0; frame < MOST_FRAMES && !world_is_over(&it->world); frame++) {
        scene_fly(it);
        EXPECT(scene_events(it, EVENT_DAMAGE) == 0, "hurt in frame %d", frame);
        EXPECT(world_state_is_sound(&it->world.now, &it->file.level), "frame %d would not load",
               frame);
    }
    ck_assert_int_eq(it->world.now.stage, STAGE_COMPLETE);
    free(it);
}
