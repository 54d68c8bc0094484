/* The animation's channels, with the real physics under them. */
#include <stdlib.h>
#include <string.h>

#include <retick/random.h>

#include "animation/built_in.h"
#include "animation/channels.h"
#include "animation/file.h"
#include "animation/skeleton.h"
#include "channels.h"
#include "test.h"
#include "test_host.h"

static const char *const stances[] = {"stance=regular", "stance=goofy"};

#define ROWS(host, type, channel) ((const type *)test_host_rows(host, channel, NULL))

static test_host *open_game(test_setup setup)
{
    test_host *host = test_host_open(retick_game(), setup);
    ck_assert_msg(!test_host_failure(host), "%s", test_host_failure(host));
    return host;
}

static void hold(test_host *host, skate_controls controls, int frames)
{
    test_host_input(host, "controls", &controls, 1);
    for (int i = 0; i < frames; i++)
        EXPECT(test_host_step(host), "the game ended");
}

static void command(test_host *host, enum skate_action action)
{
    test_host_input(host, "command", &(skate_command){.action = (uint8_t)action}, 1);
    test_host_step(host);
}

static uint32_t row_count(const test_host *host, const char *channel)
{
    uint32_t count;
    test_host_rows(host, channel, &count);
    return count;
}

static void check_bones(const test_host *host)
{
    const skate_pose_row *pose = ROWS(host, skate_pose_row, "pose");
    EXPECT(row_count(host, "pose") == SKATE_JOINTS, "a joint is missing");
    for (int i = 1; i < SKATE_JOINTS; i++) {
        float length = rtk_distance(pose[i].position, pose[pose[i].parent].position);
        EXPECT(fabsf(length - rtk_length(skate_skeleton.joints[i].offset)) < 1e-4f, "bone %d", i);
        EXPECT(fabsf(rtk_quat_dot(pose[i].rotation, pose[i].rotation) - 1) < 1e-5f, "joint %d", i);
    }
}

static void check_weights(const test_host *host)
{
    const skate_blend_row *blend = ROWS(host, skate_blend_row, "blend");
    float sum = 0;
    for (uint32_t i = 0; i < row_count(host, "blend"); i++) {
        EXPECT(blend[i].weight > 0, "a clip without weight has a row");
        sum += blend[i].weight;
    }
    EXPECT(fabsf(sum - 1) < 1e-5f, "the weights sum to %g", sum);
}

/* Returns how many feet are down. */
static int check_feet(const test_host *host)
{
    static const int ankles[] = {JOINT_LEFT_ANKLE, JOINT_RIGHT_ANKLE};
    const skate_pose_row *pose = ROWS(host, skate_pose_row, "pose");
    const float *contact = ROWS(host, skate_graph_row, "graph")->attributes;
    rtk_transform board = ROWS(host, skate_body_row, "body")->body.frame;
    int down = 0;

    for (int side = 0; side < 2; side++) {
        if (contact[ATTRIBUTE_LEFT_CONTACT + side] < 0.999f)
            continue;
        rtk_vec3 ankle = rtk_to_local(board, pose[ankles[side]].position);
        rtk_vec3 toe = rtk_to_local(board, pose[ankles[side] + 1].position);
        EXPECT(fabsf(ankle.x) < SKATE_DECK_WIDTH / 2 && fabsf(ankle.z) < SKATE_DECK_LENGTH / 2 &&
                   fabsf(ankle.y - SKATE_ANKLE_HEIGHT) < 0.01f && fabsf(toe.y) < 0.01f,
               "frame %d: an ankle is at %g %g %g", (int)test_host_frame(host), ankle.x, ankle.y,
               ankle.z);
        down++;
    }
    return down;
}

/* Where a limb's joint is, according to one of the two bodies that it joins. */
static rtk_vec3 anchor_on(const skate_body_row *bodies, int limb, int body)
{
    rtk_vec3 offset = rtk_sub(skate_limbs[limb].anchor, skate_limbs[body].center);
    return rtk_to_world(bodies[body].body.frame, offset);
}

static void check_ragdoll(const test_host *host)
{
    static const int joints[SKATE_LIMBS] = {
        JOINT_PELVIS,     JOINT_SPINE,          JOINT_NECK,        JOINT_LEFT_SHOULDER,
        JOINT_LEFT_ELBOW, JOINT_RIGHT_SHOULDER, JOINT_RIGHT_ELBOW, JOINT_LEFT_HIP,
        JOINT_LEFT_KNEE,  JOINT_RIGHT_HIP,      JOINT_RIGHT_KNEE};
    const skate_pose_row *pose = ROWS(host, skate_pose_row, "pose");
    const skate_body_row *bodies = ROWS(host, skate_body_row, "body") + SKATE_FIRST_LIMB_ID;

    /* A hard fall pulls the ragdoll's joints apart, and bones do not stretch with them. */
    float slack[SKATE_LIMBS] = {0};
    for (int id = 0; id < SKATE_LIMBS; id++) {
        int parent = skate_limbs[id].parent;
        rtk_vec3 anchor = anchor_on(bodies, id, id);
        if (parent >= 0)
            slack[id] = slack[parent] + rtk_distance(anchor, anchor_on(bodies, id, parent));

        int next = joints[id] + 1;
        rtk_vec3 bone = rtk_sub(pose[next].position, pose[joints[id]].position);
        rtk_vec3 along =
            rtk_rotate(bodies[id].body.frame.rotation, skate_skeleton.joints[next].offset);
        EXPECT(rtk_distance(bone, along) < 1e-4f, "limb %d points another way", id);

        float gap = rtk_distance(pose[joints[id]].position, anchor);
        EXPECT(gap < slack[id] + 1e-4f, "frame %d: limb %d is %g m away",
               (int)test_host_frame(host), id, gap);
    }
}

typedef struct tally {
    int riding, both_feet, limp;
    uint32_t states;
} tally;

static void check_frame(const test_host *host, tally *seen)
{
    const skate_skater_row *skater = ROWS(host, skate_skater_row, "skater");
    check_bones(host);
    check_weights(host);
    seen->states |= UINT32_C(1) << ROWS(host, skate_graph_row, "graph")->state;

    if (skater->state <= SKATE_GRIND) {
        seen->riding++;
        seen->both_feet += check_feet(host) == 2;
    }
    if (skater->state == SKATE_BAIL && skater->state_age >= 6) {
        seen->limp++;
        check_ragdoll(host);
    }
}

static void play_at_random(test_host *host, rtk_random *random)
{
    if (rtk_random_below(random, 20) == 0) {
        skate_controls controls;
        controls.push = (float)(rtk_random_below(random, 3) > 0);
        controls.steer = rtk_random_between(random, -0.5f, 0.5f);
        controls.brake = (float)(rtk_random_below(random, 8) == 0);
        controls.ollie = rtk_random_below(random, 5) == 0;
        test_host_input(host, "controls", &controls, 1);
    }
    if (rtk_random_below(random, 90) == 0) {
        skate_command order = {.action = (uint8_t)rtk_random_below(random, SKATE_DO_TELEPORT + 1)};
        order.destination = (uint16_t)rtk_random_below(random, 12);
        test_host_input(host, "command", &order, 1);
    }
}

TEST(in_every_state_bones_keep_their_length_feet_the_deck_and_bails_the_ragdoll)
{
    rtk_random random = rtk_random_seed(7, 0);
    tally seen = {0};

    for (uint64_t run = 0; run < 4; run++) {
        bool piloted = run < 2;
        test_host *host = open_game((test_setup){run, piloted, .settings = {stances[run % 2]}});
        for (int frame = 0; frame < 12000; frame++) {
            check_frame(host, &seen);
            if (!piloted)
                play_at_random(host, &random);
            EXPECT(test_host_step(host), "the game ended");
        }
        test_host_close(host);
    }

    ck_assert_uint_eq(seen.states, (UINT32_C(1) << skate_motion_graph.state_count) - 1);
    ck_assert_int_gt(seen.both_feet, seen.riding / 4);
    ck_assert_int_gt(seen.limp, 0);
}

TEST(the_board_gains_speed_only_while_the_pushing_foot_is_on_the_ground)
{
    for (int goofy = 0; goofy < 2; goofy++) {
        test_host *host = open_game((test_setup){.settings = {stances[goofy]}});
        int driven = 0;
        for (int frame = 0; frame < 300; frame++) {
            float before = ROWS(host, skate_skater_row, "skater")->velocity.z;
            hold(host, (skate_controls){.push = 1, .ollie = frame > 100 && frame < 110}, 1);
            if (ROWS(host, skate_skater_row, "skater")->velocity.z < before + 0.01f)
                continue;

            int ankle = goofy ? JOINT_LEFT_ANKLE : JOINT_RIGHT_ANKLE;
            float height = ROWS(host, skate_pose_row, "pose")[ankle].position.y;
            EXPECT(height < SKATE_ANKLE_HEIGHT + 0.05f, "frame %d: the ankle is at %g", frame,
                   height);
            driven++;
        }
        EXPECT(driven > 50 && driven < 90, "driven in %d frames", driven);
        test_host_close(host);
    }
}

TEST(bumps_use_their_range)
{
    rtk_random random = rtk_random_seed(8, 0);
    test_host *host = open_game((test_setup){0});
    int by_weight[4] = {0}; /* the thirds of the range from 0.25 to 1, and its very end */
    for (int bumps = 0; bumps < 60; test_host_step(host)) {
        play_at_random(host, &random);
        if (row_count(host, "bump") == 0)
            continue;

        rtk_vec3 a = ROWS(host, skate_bump, "bump")->acceleration;
        a.x *= 3;
        by_weight[rtk_to_int(rtk_clampf((rtk_length(a) - 4) / 20, 0, 1) * 3)]++;
        bumps++;
    }
    EXPECT(by_weight[0] >= 5 && by_weight[1] >= 5 && by_weight[2] >= 5 && by_weight[3] <= 15,
           "%d, %d, %d and %d", by_weight[0], by_weight[1], by_weight[2], by_weight[3]);
    test_host_close(host);
}

/* An ollie with a little spin: the wheels come down askew, and jerk the board straight. */
static void ride_into_a_bump(test_host *host)
{
    hold(host, (skate_controls){.push = 1}, 80);
    hold(host, (skate_controls){.ollie = true}, 12);
    hold(host, (skate_controls){.steer = 0.15f}, 1);
    for (int frame = 0; row_count(host, "bump") == 0; frame++) {
        EXPECT(frame < 90, "no bump came");
        test_host_step(host);
    }
}

/* From the soles to the head, level, along the push that the bump gave. */
static float lean_along(const test_host *host, rtk_vec3 acceleration)
{
    const skate_skater_row *skater = ROWS(host, skate_skater_row, "skater");
    rtk_vec3 head = ROWS(host, skate_pose_row, "pose")[JOINT_HEAD].position;
    rtk_vec3 way = rtk_rotate(rtk_quat_heading(skater->heading), rtk_horizontal(acceleration));
    return rtk_dot(rtk_sub(head, skater->root), rtk_normalize(way, RTK_ZERO));
}

TEST(a_real_bump_goes_through_parameters_pose_and_attributes_in_both_stances)
{
    enum {
        BUMP_X = 2,
        BUMP_Y = 3
    };
    skate_bump bumps[2];
    float mean_lean = 0;

    for (int goofy = 0; goofy < 2; goofy++) {
        test_host *host = open_game((test_setup){.settings = {stances[goofy]}});
        ride_into_a_bump(host);
        skate_bump bump = bumps[goofy] = *ROWS(host, skate_bump, "bump");

        rtk_vec3 a = bump.acceleration;
        double length = sqrt(9.0 * a.x * a.x + a.y * a.y + a.z * a.z);
        double weight = (0.25 + 0.75 * fmin(fmax((length - 4) / 20, 0), 1)) * (goofy ? -1 : 1);
        ck_assert(bump.mirrored == goofy);
        ck_assert_double_eq_tol(bump.x, 3 * a.x / length * weight, 1e-5);
        ck_assert_double_eq_tol(bump.y, a.z / length * weight, 1e-5);

        hold(host, (skate_controls){0}, 7);
        const skate_graph_row *graph = ROWS(host, skate_graph_row, "graph");
        ck_assert_str_eq(skate_motion_graph.states[graph->state].name, "bump");
        ck_assert_float_eq(graph->parameters[BUMP_X], bump.x);
        ck_assert_float_eq(graph->parameters[BUMP_Y], bump.y);
        ck_assert_float_eq_tol(graph->attributes[ATTRIBUTE_RECOIL], hypotf(bump.x, bump.y), 0.1);
        ck_assert_int_eq(check_feet(host), 2);

        /* The two stances face opposite ways, so their own stoop cancels in the mean. */
        mean_lean += lean_along(host, a) / 2;
        test_host_close(host);
    }

    ck_assert_float_eq_tol(bumps[0].x, -bumps[1].x, 1e-5);
    ck_assert_float_eq_tol(bumps[0].y, -bumps[1].y, 1e-5);
    ck_assert_float_lt(mean_lean, -0.1f);
}

TEST(the_frame_that_brings_a_stance_back_publishes_it)
{
    test_host *host = open_game((test_setup){.settings = {"stance=goofy"}});
    hold(host, (skate_controls){0}, 30);
    command(host, SKATE_DO_SET_MARKER);
    command(host, SKATE_DO_SWITCH);
    hold(host, (skate_controls){0}, 30);

    command(host, SKATE_DO_TO_MARKER);
    ck_assert(!ROWS(host, skate_graph_row, "graph")->mirrored);
    test_host_step(host);
    ck_assert_int_eq(ROWS(host, skate_skater_row, "skater")->teleport, SKATE_TELEPORT_REPLY);

    for (int frame = 0; frame < 3; frame++) {
        const skate_graph_row *graph = ROWS(host, skate_graph_row, "graph");
        ck_assert_str_eq(skate_motion_graph.states[graph->state].name, "teleport");
        ck_assert(graph->mirrored);
        ck_assert_uint_eq(row_count(host, "blend"), 1);
        test_host_step(host);
    }
    test_host_close(host);
}

static test_host *open_with_built_in_file(bool only_standing)
{
    rtk_arena arena = {0};
    rtk_animation_source set = *skate_built_in_animation(&arena);
    rtk_state_source standing = {"ride", set.states[0].actions, set.states[0].action_count, NULL,
                                 0};
    if (only_standing) {
        set.states = &standing;
        set.state_count = 1;
        set.transition_count = 0;
    }

    rtk_byte_writer file = {0};
    rtk_animation_write(&set, &file);
    test_host *host = open_game((test_setup){
        .pilot = true, .file_setting = "animation", .file = file.data, .file_size = file.size});
    free(file.data);
    rtk_arena_free(&arena);
    return host;
}

static bool same_poses(const test_host *a, const test_host *b)
{
    size_t size = SKATE_JOINTS * sizeof(skate_pose_row);
    return memcmp(test_host_rows(a, "pose", NULL), test_host_rows(b, "pose", NULL), size) == 0;
}

TEST(the_same_set_from_a_file_gives_the_same_poses_and_another_the_same_physics)
{
    test_host *hosts[] = {open_game((test_setup){.pilot = true}), open_with_built_in_file(false),
                          open_with_built_in_file(true)};
    int unlike = 0;

    for (int frame = 0; frame < 1500; frame++) {
        for (size_t i = 0; i < COUNT(hosts); i++)
            test_host_step(hosts[i]);
        EXPECT(same_poses(hosts[0], hosts[1]), "frame %d", frame);
        unlike += !same_poses(hosts[0], hosts[2]);
        EXPECT(rtk_distance(ROWS(hosts[0], skate_skater_row, "skater")->com,
                            ROWS(hosts[2], skate_skater_row, "skater")->com) == 0,
               "frame %d", frame);
    }
    ck_assert_int_gt(unlike, 100);
    for (size_t i = 0; i < COUNT(hosts); i++)
        test_host_close(hosts[i]);
}

TEST(a_snapshot_taken_in_a_cross_fade_goes_on_to_the_same_poses)
{
    const rtk_game *game = retick_game();
    test_host *original = open_game((test_setup){0});
    test_host *restored = open_game((test_setup){0});
    ride_into_a_bump(original);
    ck_assert_uint_gt(
        ROWS(original, skate_blend_row, "blend")[row_count(original, "blend") - 1].layer, 0);

    size_t size = game->save(test_host_game(original), NULL, 0);
    void *snapshot = malloc(size);
    game->save(test_host_game(original), snapshot, size);
    ck_assert(game->load(test_host_game(restored), snapshot, size));
    free(snapshot);

    for (int frame = 0; frame < 60; frame++) {
        hold(original, (skate_controls){0}, 1);
        hold(restored, (skate_controls){0}, 1);
        EXPECT(same_poses(original, restored), "frame %d", frame);
    }
    test_host_close(original);
    test_host_close(restored);
}
