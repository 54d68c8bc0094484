#include "pilot/limbs.h"
#include "scene.h"
#include "test.h"

#include <stdlib.h>

static bool holds(box outer, box inner)
{
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

static bool is_same(box a, box b)
{
    return holds(a, b) && holds(b, a);
}

/* Steps through the horizon on a stick that the pilot did not choose, with no fire. Returns the
 * number of exact positions. */
static int check_against_the_game(scene *it, stick held)
{
    int exact = 0;
    scene_decide(it);
    for (int ahead = 0; ahead < MAX_HORIZON; ahead++) {
        it->world.now.ship.shields = FULL_SHIELDS;
        scene_step(it, held, false);

        for (int i = 0; i < it->world.now.body_count; i++) {
            const body *each = &it->world.now.bodies[i];
            const track *told = scene_track(it, each->id);
            EXPECT(told && within(ahead, told->first, told->end - 1), "%u is unforeseen", each->id);
            EXPECT(holds(told->bounds[ahead], body_hull(each)), "%u is uncovered", each->id);
            EXPECT(holds(told->spread[ahead], box_at(body_position(each))), "%u is off", each->id);
            EXPECT(track_is_solid(told, ahead) || !body_is_solid(each), "%u is solid", each->id);
            exact += track_is_exact(told, ahead);
        }
    }
    return exact;
}

TEST(bosses_stay_within_their_forecasts_whatever_the_ship_does)
{
    for (int seed = 0; seed < 36; seed++) {
        scene *it = scene_boss(seed % 2 ? STAGE_FIRST_BOSS : STAGE_FINAL_BOSS, seed);
        for (int turn = 0; turn < 4; turn++)
            ck_assert_int_gt(check_against_the_game(it, every_stick[(seed + 4 * turn) % 9]), 100);
        free(it);
    }
}

TEST(script_is_exact_unless_it_follows_the_camera_and_is_covered_either_way)
{
    for (int tape_index = 0; tape_index < STOCK_TAPES; tape_index++) {
        for (int held = 0; held < STICKS; held++) {
            scene *it = scene_open();
            uint32_t id = scene_add(it, KIND_GUNSHIP, 60, 20);
            scene_body(it, id)->motion = MOTION_SCRIPT;
            scene_body(it, id)->script.tape = tape_index;
            scene_body(it, id)->charge = 200;

            check_against_the_game(it, every_stick[held]);
            ck_assert_int_eq(track_is_exact(scene_track(it, id), 5),
                             !stock_tapes[tape_index].follows_camera);
            free(it);
        }
    }
}

TEST(spawners_minion_is_exact_before_it_exists_and_its_aimed_shot_is_not)
{
    scene *it = scene_open();
    uint32_t id = scene_add(it, KIND_SPAWNER, 30, 20);
    scene_body(it, id)->charge = 240;

    check_against_the_game(it, (stick){1, 0});
    ck_assert(track_is_exact(scene_track(it, id + 1), 20));
    ck_assert(!track_is_exact(scene_track(it, id + 2), 20));
    free(it);
}

TEST(every_shot_of_an_edge_gun_within_the_horizon_is_foreseen_from_where_it_will_be)
{
    scene *it = scene_open();
    uint32_t id = scene_add(it, KIND_EDGE_GUN, 14, 0);
    scene_body(it, id)->arc = (arc){scene_body(it, id)->home, SOUTH, .step = STEP_PIXEL};
    scene_body(it, id)->charge = 242;
    scene_put_ship(it, 160, BOTTOM_EDGE);
    scene_decide(it);

    for (int n = 0; n < 2; n++) {
        const track *shot = scene_track(it, id + 1 + n);
        int32_t y = SCENE_SCROLL + 2 + 32 * n + 26;
        ck_assert_int_eq(shot->first, 1 + 32 * n);
        ck_assert_int_eq(shot->spread[shot->first].top, y - CAMERA_ADVANCE);
        ck_assert_int_eq(shot->spread[shot->first].bottom, y + CAMERA_RETREAT);
    }
    ck_assert_ptr_null(scene_track(it, id + 3));
    free(it);
}

static box last_bounds_of_first_round(scene *it, uint32_t source, revision which)
{
    it->world.revision = which;
    scene_decide(it);
    return scene_track(it, source + 1)->bounds[MAX_HORIZON - 1];
}

TEST(gun_is_not_expected_to_fire_into_a_wall_that_the_ship_cannot_pass)
{
    scene *it = scene_open();
    scene_add_wall(it, (box){0, -200, 128, 400});
    uint32_t id = scene_add(it, KIND_WALL_SHOOTER, 116, 120);
    scene_body(it, id)->charge = CARRY - 4 * 16;

    ck_assert_int_lt(last_bounds_of_first_round(it, id, REVISION_FIRST).left, 0);
    ck_assert_int_ge(last_bounds_of_first_round(it, id, REVISION_NEWEST).left, 116);
    free(it);
}

TEST(shots_stay_within_their_forecasts_among_walls_and_at_point_blank)
{
    rtk_random random = rtk_random_seed(2, 0);
    for (int trial = 0; trial < 400; trial++) {
        scene *it = scene_open();
        scene_add_wall(it, (box){0, -80, 96 + trial % 7 * TILE, 300});
        scene_add_wall(it, (box){0, 88 + trial % 5 * TILE, 240, 136});
        for (int i = 0; i < 4; i++) {
            int32_t x = 100 + (int32_t)rtk_random_below(&random, 120);
            int32_t y = 100 + (int32_t)rtk_random_below(&random, 90);
            uint32_t id = scene_add(it, KIND_WALL_SHOOTER, x, y);
            scene_body(it, id)->charge = 128 + (int32_t)rtk_random_below(&random, 128);
        }
        check_against_the_game(it, every_stick[trial % STICKS]);
        free(it);
    }
}

TEST(shot_is_exact_before_it_exists_where_the_camera_cannot_move)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    body *mouth = scene_first(it, KIND_MOUTH);
    mouth->charge = 250;
    scene_decide(it);
    ck_assert(track_is_exact(scene_track(it, mouth->id + 1), 20));

    /* The fight may now end, and the camera go on. */
    mouth->health = 10;
    scene_decide(it);
    ck_assert(!track_is_exact(scene_track(it, mouth->id + 1), 20));
    free(it);
}

TEST(links_hull_is_foreseen_at_the_angle_that_it_will_have)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    uint32_t id = scene_first(it, KIND_SECONDARY_HEAD)->parent;
    int turns = 0;
    scene_decide(it);

    const track *told = scene_track(it, id);
    for (int ahead = 0; ahead < MAX_HORIZON; ahead++) {
        scene_step(it, (stick){0}, false);
        box hull = box_grown(told->spread[ahead], track_half(told, ahead));
        ck_assert(is_same(hull, body_hull(scene_body(it, id))));
        turns += ahead > 0 && track_half(told, ahead).x != track_half(told, ahead - 1).x;
    }
    ck_assert_int_gt(turns, 0);
    free(it);
}

TEST(next_burst_is_foreseen_in_full_and_the_one_past_the_reload_as_a_range)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    body *head = scene_first(it, KIND_SECONDARY_HEAD);
    head->charge = 249;
    scene_decide(it);

    for (uint32_t i = 0; i < 8; i++) {
        ck_assert_int_eq(scene_track(it, head->id + 1 + i)->last_birth, 0);
        ck_assert_int_eq(scene_track(it, head->id + 9 + i)->first, 21);      /* from 47 */
        ck_assert_int_eq(scene_track(it, head->id + 9 + i)->last_birth, 26); /* from 0 */
    }
    free(it);
}

TEST(every_clock_is_recovered_from_the_pose_alone)
{
    for (int clock = 0; clock < CLOCK_PERIOD; clock++) {
        for (sway which = SWAY_SECONDARY; which <= SWAY_TONGUE; which++) {
            int32_t found = limbs_recover_clock(which, sway_pose(which, (point){0}, clock));
            EXPECT(found == clock, "clock %d is taken for %d", clock, found);
        }
    }
}

TEST(primary_chain_is_exact_until_it_aims_anew_and_then_covers_all_outcomes)
{
    scene *it = scene_boss(STAGE_FIRST_BOSS, 1);
    for (int i = 0; i < 5; i++)
        scene_step(it, (stick){0}, false);
    const body *root = scene_first(it, KIND_ROOT);
    ck_assert_int_eq(root->phase, 4);
    scene_decide(it);

    const track *face = scene_track(it, scene_first(it, KIND_FACE)->id);
    for (int ahead = 0; ahead < 20; ahead++)
        ck_assert(track_is_exact(face, ahead));
    ck_assert(!track_is_exact(face, 21));

    box all = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (int outcome = 0; outcome < 5 * 32; outcome++) {
        arc link = swing_pose(root->home, outcome / 32, outcome % 32, 12);
        for (int depth = 0; depth < 4; depth++)
            link = chain_link(link);
        all = box_union(all, box_at(point_pixels(link.at)));
    }
    ck_assert(is_same(face->spread[20 + 12], all));
    free(it);
}

TEST(tongue_is_no_hazard_until_it_lashes_out)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_first(it, KIND_TONGUE)->charge = 256 - 10 * LASH_RATE;
    scene_decide(it);

    const track *tail = scene_track(it, scene_first(it, KIND_TAIL)->id);
    for (int ahead = 0; ahead < MAX_HORIZON; ahead++) {
        ck_assert_int_eq(track_is_solid(tail, ahead), ahead >= 9);
        ck_assert(track_is_exact(tail, ahead));
    }
    free(it);
}

TEST(tongue_past_its_reload_is_an_envelope)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_first(it, KIND_TONGUE)->phase = LASH_PHASES - 1;
    scene_decide(it);

    /* The highest reload, 159, carries after 25 frames. */
    const track *tail = scene_track(it, scene_first(it, KIND_TAIL)->id);
    for (int ahead = 0; ahead < MAX_HORIZON; ahead++) {
        ck_assert_int_eq(track_is_solid(tail, ahead), ahead >= 25);
        ck_assert_int_eq(track_is_exact(tail, ahead), ahead < 25);
    }
    free(it);
}

TEST(bounds_are_swept_from_the_frame_before_with_a_reserve_of_2)
{
    scene *it = scene_open();
    uint32_t id = scene_add(it, KIND_SHOT, 100, 50);
    scene_body(it, id)->arc.step = 6 * STEP_PIXEL;
    scene_decide(it);

    box expected = {100 - 4, SCENE_SCROLL + 50 - 4, 106 + 4, SCENE_SCROLL + 50 + 4};
    ck_assert(is_same(scene_track(it, id)->bounds[0], expected));
    free(it);
}

TEST(chain_that_no_clock_explains_keeps_its_hulls_and_the_fault_is_named)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_first(it, KIND_TONGUE)->arc.rate += 1;
    decision made = scene_decide(it);

    ck_assert_int_eq(made.fault, FAULT_PREDICT);
    ck_assert(!made.verified);
    ck_assert(track_is_solid(scene_track(it, scene_first(it, KIND_TAIL)->id), 0));
    free(it);
}

TEST(linear_predictor_only_extends_the_last_velocity)
{
    scene *it = scene_open();
    it->pilot.method = PREDICTOR_LINEAR;
    uint32_t id = scene_add(it, KIND_WALL_SHOOTER, 100, 50);
    scene_body(it, id)->velocity.x = 2 * FINE_PIXEL;
    scene_body(it, id)->charge = 255;
    scene_decide(it);

    ck_assert_int_eq(it->pilot.future.track_count, 1);
    ck_assert_int_eq(track_position(scene_track(it, id), 9).x, 120);
    free(it);
}

TEST(digest_tells_a_pixel_in_the_last_frame)
{
    scene *it = scene_boss(STAGE_FINAL_BOSS, 1);
    scene_decide(it);
    uint32_t before = prediction_digest(&it->pilot.future);
    it->pilot.future.tracks[3].bounds[MAX_HORIZON - 1].bottom++;
    ck_assert_uint_ne(prediction_digest(&it->pilot.future), before);
    free(it);
}
