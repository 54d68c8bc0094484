/* The animator alone, given publications that are made up here. */
#include <stdlib.h>
#include <string.h>

#include "animation/animator.h"
#include "animation/built_in.h"
#include "animation/file.h"
#include "animation/link.h"
#include "animation/skeleton.h"
#include "test.h"

typedef struct scene {
    skate_animator animator;
    skate_publication physical;
    rtk_joint_pose placed[SKATE_JOINTS];
} scene;

static void run(scene *s, int frames)
{
    for (int i = 0; i < frames; i++) {
        skate_animator_step(&s->animator, &s->physical);
        s->physical.bump = false;
        s->physical.state_age++;
    }
    rtk_pose_place(&skate_skeleton, s->animator.player.pose, s->physical.root, s->placed);
}

/* Riding along +Z through the origin. */
static void open_scene(scene *s, bool mirrored, const rtk_byte_writer *file)
{
    rtk_refusal refusal;
    bool opened = file ? skate_animator_open(&s->animator, file->data, file->size, &refusal)
                       : skate_animator_open(&s->animator, NULL, 0, &refusal);
    ck_assert_msg(opened, "%s", refusal.reason);

    s->physical = (skate_publication){.state = SKATE_RIDING, .mirrored = mirrored};
    s->physical.root.rotation = mirrored ? rtk_quat_turn_around(RTK_NO_ROTATION) : RTK_NO_ROTATION;
    run(s, 1);
}

static const char *state_of(const scene *s)
{
    const rtk_player *player = &s->animator.player;
    return player->animation->source->states[player->now.state].name;
}

static float parameter(const scene *s, const char *name)
{
    const rtk_player *player = &s->animator.player;
    for (uint32_t i = 0; i < player->animation->source->parameter_count; i++) {
        if (strcmp(player->animation->source->parameters[i], name) == 0)
            return player->now.values[i];
    }
    return NAN;
}

static void bump(scene *s, rtk_vec3 acceleration)
{
    s->physical.bump = true;
    s->physical.acceleration = acceleration;
    run(s, 1);
}

TEST(bump_coefficients_follow_the_rule)
{
    static const struct {
        rtk_vec3 acceleration;
        float x, y;
    } cases[] = {
        {{2, 0, -8}, 0.285f, -0.38f}, {{0, 0, 1}, 0, 0.25f}, {{-50, 0, 0}, -1, 0},
        {{0, 24, 18}, 0, 0.6f},       {{0, 0, 1e-6f}, 0, 0}, {{0, 0, 2e-6f}, 0, 0.25f},
    };
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        scene s;
        open_scene(&s, mirrored, NULL);
        for (size_t i = 0; i < COUNT(cases); i++) {
            float sign = mirrored ? -1 : 1;
            bump(&s, cases[i].acceleration);
            ck_assert_float_eq_tol(parameter(&s, "bump_x"), sign * cases[i].x, 1e-6);
            ck_assert_float_eq_tol(parameter(&s, "bump_y"), sign * cases[i].y, 1e-6);
        }
        skate_animator_close(&s.animator);
    }
}

TEST(bump_coefficients_are_set_once_as_the_state_begins)
{
    scene s;
    open_scene(&s, false, NULL);
    bump(&s, (rtk_vec3){2, 0, -8});
    ck_assert(s.animator.flags & SKATE_BUMPED);

    s.physical.acceleration = (rtk_vec3){-9, 0, 9};
    run(&s, 5);
    ck_assert(!(s.animator.flags & SKATE_BUMPED));
    ck_assert_float_eq_tol(parameter(&s, "bump_x"), 0.285f, 1e-6);

    run(&s, 60);
    ck_assert_str_eq(state_of(&s), "ride");
    ck_assert_float_eq(parameter(&s, "bump_x"), 0);
    skate_animator_close(&s.animator);
}

static rtk_vec3 head_after_bump(bool mirrored, rtk_vec3 acceleration)
{
    scene s;
    open_scene(&s, mirrored, NULL);
    bump(&s, acceleration);
    run(&s, 7);
    skate_animator_close(&s.animator);
    return s.placed[JOINT_HEAD].translation;
}

TEST(a_bump_throws_the_head_against_the_acceleration_in_either_stance)
{
    static const rtk_vec3 blows[] = {{9, 0, 0}, {-9, 0, 0}, {0, 0, 25}, {4, 0, -20}};
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        for (size_t i = 0; i < COUNT(blows); i++) {
            rtk_vec3 thrown =
                rtk_sub(head_after_bump(mirrored, blows[i]), head_after_bump(mirrored, RTK_ZERO));
            ck_assert_float_lt(rtk_dot(thrown, rtk_normalize(blows[i], RTK_ZERO)), -0.2f);
        }
    }
}

TEST(pushing_in_the_other_stance_is_the_mirror_image_with_the_other_foot)
{
    scene regular, goofy;
    open_scene(&regular, false, NULL);
    open_scene(&goofy, true, NULL);
    regular.physical.pushing = goofy.physical.pushing = true;
    run(&regular, 25);
    run(&goofy, 25);

    for (int i = 0; i < SKATE_JOINTS; i++) {
        rtk_vec3 image = regular.placed[skate_skeleton.joints[i].opposite].translation;
        image.x = -image.x;
        ck_assert_float_lt(rtk_distance(goofy.placed[i].translation, image), 1e-4f);
    }
    ck_assert_float_eq_tol(regular.placed[JOINT_RIGHT_TOE].translation.y, -SKATE_DECK_HEIGHT, 0.02);
    ck_assert_float_eq(regular.animator.player.attributes.values[ATTRIBUTE_RIGHT_CONTACT], 0);
    ck_assert_float_eq(goofy.animator.player.attributes.values[ATTRIBUTE_RIGHT_CONTACT], 1);
    ck_assert_float_eq(goofy.animator.player.attributes.values[ATTRIBUTE_LEFT_CONTACT], 0);
    skate_animator_close(&regular.animator);
    skate_animator_close(&goofy.animator);
}

TEST(running_out_sets_speed_and_direction_and_leans_that_way_in_either_stance)
{
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        scene s;
        open_scene(&s, mirrored, NULL);
        s.physical.state = SKATE_ON_FOOT;
        s.physical.running_out = true;
        s.physical.velocity = (rtk_vec3){3, -1, 4};
        run(&s, 30);

        ck_assert_str_eq(state_of(&s), "run_out");
        ck_assert_float_eq_tol(parameter(&s, "run_out_speed"), 5, 1e-5);
        ck_assert_float_eq_tol(parameter(&s, "run_out_direction"), atan2(mirrored ? -3 : 3, 4),
                               1e-5);
        ck_assert_float_gt(s.placed[JOINT_HEAD].translation.x, 0.05f);
        ck_assert_float_gt(s.placed[JOINT_HEAD].translation.z, 0.2f);

        s.physical.running_out = false;
        run(&s, 1);
        ck_assert_str_eq(state_of(&s), "on_foot");
        skate_animator_close(&s.animator);
    }
}

/* From a bail in regular stance, up to the frame whose reply brings a goofy one. */
static void teleport(scene *s)
{
    s->physical.state = SKATE_BAIL;
    s->physical.ragdoll = true;
    for (int limb = 0; limb < SKATE_LIMBS; limb++)
        s->physical.limbs[limb] = (rtk_transform){skate_limbs[limb].center, RTK_NO_ROTATION};
    run(s, 20);
    ck_assert(s->animator.flags & SKATE_LIMP);

    s->physical.state = SKATE_TELEPORT;
    s->physical.teleport = SKATE_TELEPORT_REQUEST;
    run(s, 1);
    s->physical.teleport = SKATE_TELEPORT_REPLY;
    s->physical.reply.stance = SKATE_GOOFY;
    s->physical.ragdoll = false;
    run(s, 1);
    ck_assert_str_eq(state_of(s), "teleport");
}

TEST(the_teleport_clip_plays_in_the_saved_stance_from_its_first_frame)
{
    scene s;
    open_scene(&s, false, NULL);
    teleport(&s);

    const rtk_player *player = &s.animator.player;
    ck_assert(player->now.mirrored);
    ck_assert_uint_eq(player->now.layer_count, 1);
    ck_assert(player->now.layers[0].mirrored);
    ck_assert_str_eq(player->mixes[0].nodes[1].tree->name, "get_up_on_board");
    ck_assert_uint_eq(s.animator.flags, SKATE_LOCAL_PLAYER | SKATE_ON_BOARD);
    skate_animator_close(&s.animator);
}

/* Opens a scene on the built-in set, with the teleport's first behaviors in another order. */
static void open_reordered(scene *s, const int *order, uint32_t count)
{
    rtk_arena arena = {0};
    rtk_animation_source set = *skate_built_in_animation(&arena);
    rtk_state_source states[RTK_MAX_STATES];
    set.states = memcpy(states, set.states, set.state_count * sizeof *states);

    rtk_state_source *last = &states[set.state_count - 1];
    rtk_action_source actions[3];
    for (uint32_t i = 0; i < count; i++)
        actions[i] = last->actions[order[i]];
    last->actions = actions;
    last->action_count = count;

    rtk_byte_writer file = {0};
    rtk_animation_write(&set, &file);
    open_scene(s, false, &file);
    free(file.data);
    rtk_arena_free(&arena);
}

TEST(the_order_of_a_teleports_steps_matters)
{
    enum {
        RESET,
        STANCE,
        PLAY
    };
    scene s;

    open_reordered(&s, (const int[]){RESET, PLAY}, 2);
    teleport(&s);
    ck_assert(!s.animator.player.now.mirrored);
    ck_assert_uint_eq(s.animator.flags, SKATE_LOCAL_PLAYER | SKATE_ON_BOARD | SKATE_STANCE_SAVED);
    skate_animator_close(&s.animator);

    open_reordered(&s, (const int[]){STANCE, RESET, PLAY}, 3);
    teleport(&s);
    ck_assert(!s.animator.player.now.mirrored);
    skate_animator_close(&s.animator);

    open_reordered(&s, (const int[]){RESET, PLAY, STANCE}, 3);
    teleport(&s);
    ck_assert_float_gt(s.animator.player.layer_weights[1], 0.9f);
    ck_assert(!s.animator.player.now.layers[1].mirrored);
    skate_animator_close(&s.animator);
}

TEST(the_skeleton_at_rest_has_its_joints_where_the_ragdoll_has)
{
    static const int joints[SKATE_LIMBS] = {
        JOINT_PELVIS,     JOINT_SPINE,          JOINT_NECK,        JOINT_LEFT_SHOULDER,
        JOINT_LEFT_ELBOW, JOINT_RIGHT_SHOULDER, JOINT_RIGHT_ELBOW, JOINT_LEFT_HIP,
        JOINT_LEFT_KNEE,  JOINT_RIGHT_HIP,      JOINT_RIGHT_KNEE};
    rtk_joint_pose rest[SKATE_JOINTS];
    rtk_pose_rest(&skate_skeleton, rest);

    for (int limb = 0; limb < SKATE_LIMBS; limb++) {
        rtk_vec3 joint = rtk_pose_locate(&skate_skeleton, rest, joints[limb]).translation;
        ck_assert_float_lt(rtk_distance(joint, skate_limbs[limb].anchor), 1e-6f);
    }
}
