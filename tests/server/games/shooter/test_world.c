#include "scene.h"
#include "test.h"
#include "world/roster.h"

#include <stdlib.h>

static const stick centered = {0, 0};

static void idle(scene *it, int frames, bool fire)
{
    for (int i = 0; i < frames; i++)
        scene_step(it, centered, fire);
}

static void add_bolt(scene *it, point at)
{
    arsenal *arms = &it->world.now.ship.arsenal;
    arms->bolts[arms->bolt_count++] = (bolt){WEAPON_CENTER, 0, {at.x, at.y + 8}};
}

TEST(shot_costs_4_shields_and_a_body_8)
{
    scene *it = scene_still();
    ck_assert_int_eq(it->world.now.ship.shields, 39);
    scene_add(it, KIND_SHOT, 160, 150);
    idle(it, 3, false);
    ck_assert_int_eq(it->world.now.ship.shields, 35);
    scene_add(it, KIND_SWARM, 160, 150);
    idle(it, 3, false);
    ck_assert_int_eq(it->world.now.ship.shields, 27);
    free(it);
}

TEST(ship_has_one_life)
{
    scene *it = scene_still();
    for (int i = 0; i < 5; i++)
        scene_add(it, KIND_SWARM, 160, 150);
    idle(it, 1, false);
    ck_assert_int_eq(it->world.now.ship.shields, 0);
    ck_assert_int_eq(it->world.now.stage, STAGE_DEAD);
    free(it);
}

TEST(healing_is_told_apart_from_damage_in_the_same_frame)
{
    scene *it = scene_still();
    uint32_t shot = scene_add(it, KIND_SHOT, 160, 150);
    scene_add(it, KIND_HEALTH, 160, 150);
    idle(it, 1, false);

    ck_assert_int_eq(it->world.now.ship.shields, 39);
    ck_assert_int_eq(scene_events(it, EVENT_DAMAGE), 1);
    ck_assert_int_eq(scene_events(it, EVENT_HEALING), 1);
    ck_assert_uint_eq(it->world.events[0].id, shot);
    free(it);
}

TEST(leaving_the_screen_is_no_kill_and_cash_left_behind_is_missed)
{
    scene *it = scene_open();
    scene_add(it, KIND_SCRIPTED, 20, SCREEN_HEIGHT + EXIT_MARGIN);
    scene_add(it, KIND_CASH, 20, SCREEN_HEIGHT + EXIT_MARGIN);
    idle(it, 1, false);

    ck_assert_int_eq(scene_events(it, EVENT_LEFT), 1);
    ck_assert_int_eq(scene_events(it, EVENT_MISSED), 1);
    ck_assert_int_eq(it->world.event_count, 2);
    free(it);
}

TEST(edge_gun_fires_on_the_carry_every_32_frames_mirrored_by_side)
{
    for (int right = 0; right <= 1; right++) {
        scene *it = scene_still();
        uint32_t id = scene_add(it, KIND_EDGE_GUN, right ? 306 : 14, 0);
        scene_body(it, id)->mirrored = right;
        scene_body(it, id)->charge = 242;
        ck_assert_int_eq(scene_body(it, id)->health, 8);

        idle(it, 1, false);
        ck_assert_ptr_null(scene_body(it, id + 1));
        idle(it, 1, false);
        const body *shot = scene_body(it, id + 1);
        ck_assert_int_eq(body_position(shot).x, right ? 280 : 40);
        ck_assert_int_eq(body_position(shot).y, SCENE_SCROLL + 26);
        ck_assert_int_eq(shot->arc.step, 4 * STEP_PIXEL);
        ck_assert_int_eq(shot->velocity.x, right ? -shot->velocity.y : shot->velocity.y);

        idle(it, 31, false);
        ck_assert_ptr_null(scene_body(it, id + 2));
        idle(it, 1, false);
        ck_assert_ptr_nonnull(scene_body(it, id + 2));
        free(it);
    }
}

TEST(edge_gun_of_the_level_drifts_down_a_pixel_a_frame)
{
    scene *it = scene_open();
    const fixture gun_on_right = {SCENE_SCROLL - 40, 306, KIND_EDGE_GUN};
    it->file.level.fixtures = &gun_on_right;
    it->file.level.fixture_count = 1;
    idle(it, 11, false);

    const body *placed = scene_first(it, KIND_EDGE_GUN);
    ck_assert_int_eq(body_position(placed).y, SCENE_SCROLL - 30);
    ck_assert(placed->mirrored);
    free(it);
}

TEST(new_shot_gets_the_cameras_step_and_outlives_its_source)
{
    scene *it = scene_open();
    scene_put_ship(it, 300, BOTTOM_EDGE);
    uint32_t id = scene_add(it, KIND_EDGE_GUN, 14, 0);
    scene_body(it, id)->charge = 255;

    scene_step(it, (stick){0, 1}, false);
    ck_assert_int_eq(body_position(scene_body(it, id + 1)).y, SCENE_SCROLL + 26 + 2);
    roster_kill(&it->world, id, EVENT_KILLED);
    idle(it, 5, false);
    ck_assert_ptr_nonnull(scene_body(it, id + 1));
    free(it);
}

TEST(bolt_on_both_hulls_of_a_pair_wounds_once_and_they_die_together)
{
    scene *it = scene_still();
    uint32_t owner = scene_add(it, KIND_PAIR, 92, 50);
    uint32_t twin = scene_add(it, KIND_PAIR, 108, 50);
    scene_body(it, twin)->owner = owner;

    add_bolt(it, (point){100, SCENE_SCROLL + 50});
    idle(it, 1, false);
    ck_assert_int_eq(scene_body(it, owner)->health, 8 - weapons[WEAPON_CENTER].wound);

    for (int i = 0; i < 3; i++)
        add_bolt(it, (point){112, SCENE_SCROLL + 50});
    idle(it, 1, false);
    ck_assert_int_eq(scene_events(it, EVENT_KILLED), 2);
    ck_assert_ptr_null(scene_first(it, KIND_PAIR));
    free(it);
}

TEST(main_head_cannot_be_hurt_until_the_five_other_heads_are_dead)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    for (int guards = 5; guards >= 0; guards--) {
        const body *head = scene_first(it, KIND_MAIN_HEAD);
        ck_assert_int_eq(body_wounded_by(head, it->world.now.bodies, it->world.now.body_count) != 0,
                         guards == 0);
        if (guards > 0)
            roster_kill(&it->world, roster_find(&it->world, TRAIT_GUARD)->id, EVENT_KILLED);
    }
    free(it);
}

TEST(links_follow_their_parent_and_the_face_its_head_in_the_same_frame)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 2);
    for (int frame = 0; frame < 60; frame++) {
        idle(it, 1, false);
        for (int i = 0; i < it->world.now.body_count; i++) {
            const body *each = &it->world.now.bodies[i];
            if (!each->parent)
                continue;
            arc parent = scene_body(it, each->parent)->arc;
            arc expected = each->kind == KIND_FACE ? parent : chain_link(parent);
            EXPECT(point_distance(each->arc.at, expected.at) == 0, "body %u lags", each->id);
        }
    }
    free(it);
}

TEST(secondary_head_fires_8_shots_around_the_compass)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    uint32_t id = scene_first(it, KIND_SECONDARY_HEAD)->id;
    scene_body(it, id)->charge = 249;
    idle(it, 1, false);

    int shots = 0;
    for (uint32_t i = 0; i < 8; i++) {
        /* Those that head away from a screen that is far below have left at once. */
        const body *shot = scene_body(it, id + 1 + i);
        if (!shot)
            continue;
        ck_assert_int_eq(shot->arc.phase, i * TURN / 8);
        ck_assert_int_eq(shot->arc.step, 6 * STEP_PIXEL);
        shots++;
    }
    ck_assert_int_eq(shots + scene_events(it, EVENT_LEFT), 8);
    free(it);
}

TEST(dead_eye_still_stops_bolts)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_kill_guards(it);
    add_bolt(it, body_position(scene_first(it, KIND_DEAD_EYE)));
    idle(it, 1, false);

    ck_assert_int_eq(it->world.now.ship.arsenal.bolt_count, 0);
    ck_assert_int_eq(scene_first(it, KIND_MOUTH)->health, kinds[KIND_MOUTH].health);
    free(it);
}

TEST(collapsed_tongue_has_no_hull)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    const body *tail = scene_first(it, KIND_TAIL);
    ck_assert(spread_is_point(body_hull(tail)));

    scene_first(it, KIND_TONGUE)->charge = 255;
    idle(it, 1, false);
    ck_assert(!spread_is_point(body_hull(scene_first(it, KIND_TAIL))));
    free(it);
}

TEST(final_boss_drops_1500_cash_as_20_pickups_and_the_pilot_takes_them_all)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_kill_guards(it);
    roster_kill(&it->world, scene_first(it, KIND_MOUTH)->id, EVENT_KILLED);
    ck_assert_int_eq(it->world.now.body_count, 20);

    for (int i = 0; i < 600 && it->world.now.stage == STAGE_FINAL_BOSS; i++)
        scene_fly(it);
    ck_assert_int_eq(it->world.now.stage, STAGE_LAST_SHOP);
    ck_assert_int_eq(it->world.now.ship.cash, 1500);
    free(it);
}

TEST(shop_sells_only_to_a_ship_that_is_there_and_can_pay)
{
    scene *it = scene_boss(STAGE_LAST_SHOP, 1);
    ship *player = &it->world.now.ship;
    const controls buy = {.order = ORDER_LASER};
    player->cash = wares[ORDER_LASER].price;
    scene_add(it, KIND_SHOP, 40, 40);

    world_step(&it->world, buy);
    ck_assert(!arsenal_has(&player->arsenal, WEAPON_LASER));
    scene_put_ship(it, 40, 40);
    world_step(&it->world, buy);
    world_step(&it->world, (controls){.order = ORDER_WINGS});
    ck_assert_uint_eq(player->arsenal.installed,
                      WEAPON_BIT(WEAPON_CENTER) | WEAPON_BIT(WEAPON_LASER));
    ck_assert_int_eq(player->cash, 0);

    world_step(&it->world, (controls){.order = ORDER_LEAVE});
    ck_assert_int_eq(it->world.now.stage, STAGE_COMPLETE);
    free(it);
}
