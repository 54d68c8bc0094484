#include <string.h>

#include <retick/random.h>

#include "animation/reach.h"
#include "test.h"

enum {
    JOINTS = 7,
    LEFT_ANKLE = 3,
};

static const rtk_skeleton_joint even_joints[JOINTS] = {
    {"pelvis", -1, 0, {0, 1, 0}},
    {"left_hip", 0, 4, {0.1f, 0, 0.02f}},
    {"left_knee", 1, 5, {0, -0.5f, 0}},
    {"left_ankle", 2, 6, {0.03f, -0.4f, 0}},
    {"right_hip", 0, 1, {-0.1f, 0, 0.02f}},
    {"right_knee", 4, 2, {0, -0.5f, 0}},
    {"right_ankle", 5, 3, {-0.03f, -0.4f, 0}},
};
static const rtk_skeleton even = {even_joints, JOINTS};
static const rtk_transform origin = {{0, 0, 0}, {0, 0, 0, 1}};

static rtk_vec3 random_vector(rtk_random *random)
{
    rtk_vec3 v;
    v.x = rtk_random_between(random, -1, 1);
    v.y = rtk_random_between(random, -1, 1);
    v.z = rtk_random_between(random, -1, 1);
    return v;
}

static void random_pose(rtk_random *random, const rtk_skeleton *skeleton, rtk_joint_pose *pose)
{
    rtk_pose_rest(skeleton, pose);
    pose[0].translation = random_vector(random);
    for (uint32_t i = 0; i < skeleton->count; i++) {
        rtk_vec3 axis = rtk_normalize(random_vector(random), RTK_AXIS_X);
        pose[i].rotation = rtk_quat_about(axis, rtk_random_between(random, -3, 3));
    }
}

TEST(a_mirrored_pose_has_each_joint_at_the_image_of_its_opposite)
{
    rtk_random random = rtk_random_seed(1, 0);
    for (int trial = 0; trial < 100; trial++) {
        rtk_joint_pose pose[JOINTS], before[JOINTS], after[JOINTS];
        random_pose(&random, &even, pose);
        rtk_pose_place(&even, pose, origin, before);
        rtk_pose_mirror(&even, pose);
        rtk_pose_place(&even, pose, origin, after);

        for (int i = 0; i < JOINTS; i++) {
            rtk_vec3 image = before[even_joints[i].opposite].translation;
            image.z = -image.z;
            EXPECT(rtk_distance(after[i].translation, image) < 1e-5f, "joint %d", i);
        }
    }
}

TEST(mirroring_keeps_uneven_bones_their_own_lengths)
{
    rtk_skeleton_joint joints[JOINTS];
    memcpy(joints, even_joints, sizeof joints);
    joints[LEFT_ANKLE].offset.y = -0.45f;
    rtk_skeleton uneven = {joints, JOINTS};

    rtk_random random = rtk_random_seed(2, 0);
    rtk_joint_pose pose[JOINTS];
    random_pose(&random, &uneven, pose);
    rtk_pose_mirror(&uneven, pose);
    for (int i = 1; i < JOINTS; i++)
        ck_assert_float_lt(rtk_distance(pose[i].translation, joints[i].offset), 1e-6f);
}

TEST(a_parents_scale_stretches_the_bones_below_it)
{
    rtk_joint_pose pose[JOINTS];
    rtk_pose_rest(&even, pose);
    pose[1].scale = (rtk_vec3){2, 2, 2};
    rtk_vec3 ankle = rtk_pose_locate(&even, pose, LEFT_ANKLE).translation;
    ck_assert_float_lt(rtk_distance(ankle, (rtk_vec3){0.16f, -0.8f, 0.02f}), 1e-6f);
}

TEST(a_limb_ends_at_its_target_or_points_at_one_out_of_reach)
{
    rtk_random random = rtk_random_seed(3, 0);
    float longest = 0.5f + rtk_length(even_joints[LEFT_ANKLE].offset);

    for (int trial = 0; trial < 500; trial++) {
        rtk_joint_pose pose[JOINTS];
        random_pose(&random, &even, pose);
        rtk_limb leg = rtk_limb_ending_at(&even, pose, LEFT_ANKLE);
        rtk_vec3 hip = leg.placed[0].translation;
        rtk_vec3 way = rtk_normalize(random_vector(&random), RTK_AXIS_X);
        rtk_vec3 bend = random_vector(&random);
        float distance = rtk_random_between(&random, 0.2f, 1.2f);

        rtk_transform target = {rtk_add_scaled(hip, way, distance), RTK_NO_ROTATION};
        rtk_limb_reach(&leg, target, bend, pose);
        leg = rtk_limb_ending_at(&even, pose, LEFT_ANKLE);

        rtk_vec3 expected = rtk_add_scaled(hip, way, rtk_minf(distance, longest));
        rtk_vec3 knee = rtk_reject(rtk_sub(leg.placed[1].translation, hip), way);
        EXPECT(rtk_distance(leg.placed[2].translation, expected) < 1e-3f, "trial %d", trial);
        EXPECT(fabsf(leg.placed[2].rotation.w) > 0.99999f, "trial %d", trial);
        EXPECT(rtk_dot(knee, bend) > 0, "trial %d", trial);
    }
}
