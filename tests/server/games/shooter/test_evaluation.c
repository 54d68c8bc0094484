#include "pilot/escape.h"
#include "scene.h"
#include "test.h"

#include <retick/random.h>
#include <stdlib.h>

static const maneuver hold_still = {PURPOSE_DODGE, .moves = {{{0, 0}, MAX_HORIZON}}};

static int32_t contact_of(scene *it, maneuver plan)
{
    scene_decide(it);
    return evaluate(&it->pilot.judge, &plan, INT64_MAX).contact;
}

static uint32_t add_diving(scene *it, kind which, int32_t x, int32_t y)
{
    uint32_t id = scene_add(it, which, x, y);
    scene_body(it, id)->arc.phase = SOUTH;
    scene_body(it, id)->arc.step = 3 * STEP_PIXEL;
    return id;
}

TEST(every_kind_that_can_hurt_is_a_hazard)
{
    for (kind each = 0; each < KIND_COUNT; each++) {
        scene *it = scene_still();
        scene_body(it, scene_add(it, each, 160, 155))->arc.step = 1;
        bool foreseen = contact_of(it, hold_still) == 0;

        scene_step(it, (stick){0}, false);
        ck_assert_int_eq(foreseen, it->world.now.ship.shields < FULL_SHIELDS);
        free(it);
    }
}

TEST(kill_by_a_wing_cannon_removes_a_hazard_and_the_game_agrees)
{
    scene *it = scene_still();
    uint32_t id = add_diving(it, KIND_SWARM, 174, 60);
    ck_assert_int_ne(contact_of(it, hold_still), NO_CONTACT);

    arsenal_install(&it->world.now.ship.arsenal, WEAPON_WINGS);
    ck_assert_int_eq(contact_of(it, hold_still), NO_CONTACT);
    for (int i = 0; i < 32; i++)
        scene_step(it, (stick){0}, true);
    ck_assert_ptr_null(scene_body(it, id));
    ck_assert_int_eq(it->world.now.ship.shields, FULL_SHIELDS);
    free(it);
}

TEST(bolt_on_two_hulls_is_credited_only_if_they_have_one_owner)
{
    for (int linked = 0; linked <= 1; linked++) {
        scene *it = scene_still();
        uint32_t first = add_diving(it, KIND_PAIR, 152, 50);
        uint32_t second = add_diving(it, KIND_PAIR, 168, 50);
        scene_body(it, first)->health = 2;
        scene_body(it, second)->health = 2;
        if (linked)
            scene_body(it, second)->owner = first;

        ck_assert_int_eq(contact_of(it, hold_still) == NO_CONTACT, linked);
        evaluator_spoils(&it->pilot.judge);
        ck_assert_int_eq(it->pilot.judge.fight.wounds, linked ? 2 : 0);
        free(it);
    }
}

TEST(hull_whose_owner_is_missing_stays_a_hazard)
{
    scene *it = scene_still();
    body *twin = scene_body(it, add_diving(it, KIND_PAIR, 160, 50));
    twin->owner = 990000;
    twin->health = 1;
    ck_assert_int_ne(contact_of(it, hold_still), NO_CONTACT);
    free(it);
}

TEST(body_without_a_model_blocks_bolts_and_earns_no_kill)
{
    scene *it = scene_still();
    body *mine = scene_body(it, scene_add(it, KIND_MINE, 160, 100));
    mine->motion = MOTION_TREMBLE;
    mine->health = 1;
    scene_add(it, KIND_SWARM, 160, 40);

    ck_assert_int_eq(scene_decide(it).fault, FAULT_NONE);
    contact_of(it, hold_still);
    ck_assert_int_eq(evaluator_spoils(&it->pilot.judge), 0);
    free(it);
}

TEST(killing_a_gun_cancels_the_shots_that_it_has_not_fired_by_then)
{
    for (int in_time = 0; in_time <= 1; in_time++) {
        scene *it = scene_still();
        body *shooter = scene_body(it, scene_add(it, KIND_WALL_SHOOTER, 160, 90));
        shooter->health = 2;
        shooter->charge = in_time ? 216 : 252;
        ck_assert_int_eq(contact_of(it, hold_still) == NO_CONTACT, in_time);
        free(it);
    }
}

TEST(aimed_shot_is_judged_by_where_each_maneuver_puts_the_ship)
{
    scene *it = scene_still();
    scene_body(it, scene_add(it, KIND_WALL_SHOOTER, 110, 100))->charge = 240;

    maneuver step_aside_later = {PURPOSE_DODGE, .moves = {{{0, 0}, 6}, {{1, -1}, MAX_HORIZON}}};
    ck_assert_int_ne(contact_of(it, hold_still), NO_CONTACT);
    ck_assert_int_eq(contact_of(it, step_aside_later), NO_CONTACT);
    free(it);
}

TEST(eye_that_will_be_killed_stays_a_hazard)
{
    const maneuver go_up = {PURPOSE_DODGE, .moves = {{{0, -1}, MAX_HORIZON}}};
    const kind tried[] = {KIND_EYE, KIND_FIXED_HEAD};
    for (size_t i = 0; i < COUNT(tried); i++) {
        scene *it = scene_still();
        scene_body(it, scene_add(it, tried[i], 160, 70))->health = 2;
        ck_assert_int_eq(contact_of(it, go_up) != NO_CONTACT, tried[i] == KIND_EYE);
        free(it);
    }
}

static int32_t draw(rtk_random *random, int32_t bound)
{
    return (int32_t)rtk_random_below(random, (uint32_t)bound);
}

static void add_random_enemy(scene *it, rtk_random *random)
{
    const kind choices[] = {KIND_GUNSHIP, KIND_SWARM, KIND_SCRIPTED, KIND_WALL_SHOOTER};
    kind which = choices[draw(random, COUNT(choices))];
    int32_t x = 100 + draw(random, 120);
    body *added = scene_body(it, scene_add(it, which, x, 20 + draw(random, 90)));

    added->charge = draw(random, CARRY);
    added->script.tape = draw(random, STOCK_TAPES);
    if (which != KIND_WALL_SHOOTER)
        added->motion = MOTION_SCRIPT;
}

TEST(no_maneuver_is_hit_in_the_game_before_its_predicted_contact)
{
    scene *it = scene_open();
    const world empty = it->world;
    rtk_random random = rtk_random_seed(1, 0);
    int hits = 0;

    for (int trial = 0; trial < 3000; trial++) {
        it->world = empty;
        it->world.now.aims = rtk_random_seed(trial, 0);
        for (int i = 0; i < 3; i++)
            add_random_enemy(it, &random);
        maneuver plan = {.purpose = PURPOSE_DODGE};
        for (int i = 0; i < DODGE_MOVES; i++)
            plan.moves[i] = (move){every_stick[draw(&random, STICKS)], 7};

        world_observe(&it->world, &it->seen);
        predict(&it->pilot.future, &it->seen, PREDICTOR_MODEL);
        navigator_survey(&it->pilot.guide, &it->seen, &it->pilot.future);
        const route *way = &it->pilot.guide.onward;
        evaluator_prepare(&it->pilot.judge, &it->seen, &it->pilot.future, way, MAX_HORIZON);
        int32_t contact = evaluate_start(&it->pilot.judge, &plan, MAX_HORIZON).contact;

        for (int ahead = 0; ahead < MAX_HORIZON; ahead++) {
            scene_step(it, plan.moves[ahead / 7].stick, true);
            if (scene_events(it, EVENT_DAMAGE) > 0) {
                EXPECT(within(contact, 0, ahead), "trial %d is hit in frame %d", trial, ahead);
                hits++;
                break;
            }
        }
    }
    ck_assert_int_gt(hits, 500);
    free(it);
}

TEST(dodge_into_a_wall_is_no_dodge)
{
    const maneuver go_left = {PURPOSE_DODGE, .moves = {{{-1, 0}, MAX_HORIZON}}};
    scene *it = scene_still();
    add_diving(it, KIND_SHOT, 160, 90);
    ck_assert_int_eq(contact_of(it, go_left), NO_CONTACT);
    scene_add_wall(it, (box){0, 0, 144, 192});
    ck_assert_int_ne(contact_of(it, go_left), NO_CONTACT);
    free(it);
}

TEST(at_most_two_attacks_within_48_pixels_and_a_gun_gets_24_of_preference)
{
    scene *it = scene_open();
    scene_add(it, KIND_SCRIPTED, 160 + 25, 40);
    scene_add(it, KIND_SCRIPTED, 160 - 30, 40);
    scene_add(it, KIND_WALL_SHOOTER, 160 + 48, 40);
    scene_add(it, KIND_WALL_SHOOTER, 160 - 49, 40);
    scene_decide(it);

    maneuver attacks[MAX_ATTACKS];
    ck_assert_int_eq(propose_attacks(&it->seen, &it->pilot.future, 0, attacks), 2);
    ck_assert_int_eq(attacks[0].lane, 160 + 48);
    ck_assert_int_eq(attacks[1].lane, 160 + 25);
    free(it);
}

TEST(horizon_at_the_primary_chain_is_the_rest_of_its_swing_plus_8_and_at_least_16)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    const int32_t phases[] = {0, 10, 16, 24};
    const int32_t horizons[] = {32, 22, 16, 16};
    for (size_t i = 0; i < COUNT(phases); i++) {
        scene_first(it, KIND_ROOT)->phase = phases[i];
        ck_assert_int_eq(scene_decide(it).horizon, horizons[i]);
    }
    free(it);
}

TEST(neither_a_pickup_nor_backing_out_overrides_a_dodge)
{
    for (int backing = 0; backing <= 1; backing++) {
        scene *it = scene_open();
        scene_put_ship(it, 160, 100);
        scene_add(it, KIND_CASH, 160, 140);
        scene_body(it, scene_add(it, KIND_SHOT, 160, 117))->arc.step = 0;
        it->pilot.memory.mission.back_out_frames = backing ? BACK_OUT_FRAMES : 0;

        decision made = scene_fly(it);
        ck_assert_int_eq(made.mission.goal, backing ? GOAL_BACK_OUT : GOAL_PICKUP);
        ck_assert_int_eq(made.proposed.y, 1);
        ck_assert_int_eq(made.winner, PURPOSE_DODGE);
        for (int i = 0; i < 40; i++)
            scene_fly(it);
        ck_assert_int_eq(it->world.now.ship.shields, FULL_SHIELDS);
        free(it);
    }
}

static void add_curtain(scene *it, int32_t y, int32_t gap)
{
    for (int32_t x = 40; x < 280; x += 12) {
        if (magnitude(x - gap) > 20)
            add_diving(it, KIND_SHOT, x, y);
    }
}

TEST(escape_threads_two_gaps_that_no_simple_dodge_does)
{
    scene *it = scene_still();
    scene_put_ship(it, 160, BOTTOM_EDGE);
    add_curtain(it, 140, 136);
    add_curtain(it, 76, 172);

    maneuver dodges[MAX_DODGES];
    for (int32_t i = propose_dodges(dodges) - 1; i >= 0; i--)
        ck_assert_int_ne(contact_of(it, dodges[i]), NO_CONTACT);

    ck_assert(scene_decide(it).verified);
    for (int i = 0; i < 60; i++)
        scene_fly(it);
    ck_assert_int_eq(it->world.now.ship.shields, FULL_SHIELDS);
    free(it);
}
