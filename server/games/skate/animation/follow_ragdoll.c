/* Poses the skeleton as the ragdoll lies. Joints take their bodies' rotations and only the pelvis
 * its place, so the bones keep their lengths, and a skeleton of any build can follow. */
#include "animation/vocabulary.h"

/* After the joint for each limb. */
enum {
    FADE = SKATE_LIMBS
};

#define JOINT_RULE(name)                                   \
    {                                                      \
        name, .kind = RTK_ARGUMENT_JOINT, .optional = true \
    }

static const rtk_argument_rule rules[] = {
    [SKATE_PELVIS] = {"pelvis", .kind = RTK_ARGUMENT_JOINT},
    [SKATE_CHEST] = JOINT_RULE("chest"),
    [SKATE_HEAD] = JOINT_RULE("head"),
    [SKATE_LEFT_UPPER_ARM] = JOINT_RULE("left_upper_arm"),
    [SKATE_LEFT_FOREARM] = JOINT_RULE("left_forearm"),
    [SKATE_RIGHT_UPPER_ARM] = JOINT_RULE("right_upper_arm"),
    [SKATE_RIGHT_FOREARM] = JOINT_RULE("right_forearm"),
    [SKATE_LEFT_THIGH] = JOINT_RULE("left_thigh"),
    [SKATE_LEFT_SHIN] = JOINT_RULE("left_shin"),
    [SKATE_RIGHT_THIGH] = JOINT_RULE("right_thigh"),
    [SKATE_RIGHT_SHIN] = JOINT_RULE("right_shin"),
    [FADE] = {"fade", RTK_NUMBER_RULE(0.1f, 0, 60)},
};

/* The ragdoll's arms and legs hang down at rest, where a skeleton's may stand out like a T. */
static rtk_quat let_hang(const rtk_skeleton *skeleton, uint32_t joint)
{
    rtk_vec3 down = {0, -1, 0};
    for (uint32_t child = joint + 1; child < skeleton->count; child++) {
        if (skeleton->joints[child].parent == (int32_t)joint)
            return rtk_quat_between(rtk_normalize(skeleton->joints[child].offset, down), down);
    }
    return RTK_NO_ROTATION;
}

/* Writes the rotations in the root's frame of the joints that have a body, and marks them. */
static void turn_with_bodies(const rtk_skeleton *skeleton, const skate_publication *physical,
                             const rtk_argument *joints, rtk_quat *rotations, bool *has_body)
{
    rtk_quat from_world = rtk_quat_inverse(physical->root.rotation);
    for (int limb = 0; limb < SKATE_LIMBS; limb++) {
        uint32_t joint = joints[limb].index;
        if (joint == RTK_ABSENT)
            continue;

        rtk_quat rotation = rtk_quat_multiply(from_world, physical->limbs[limb].rotation);
        if (limb > SKATE_HEAD)
            rotation = rtk_quat_multiply(rotation, let_hang(skeleton, joint));
        rotations[joint] = rotation;
        has_body[joint] = true;
    }
}

static void pose_as_ragdoll(const rtk_skeleton *skeleton, const skate_publication *physical,
                            const rtk_argument *joints, rtk_joint_pose *pose)
{
    rtk_quat rotations[RTK_MAX_JOINTS];
    bool has_body[RTK_MAX_JOINTS] = {false};
    turn_with_bodies(skeleton, physical, joints, rotations, has_body);

    rtk_pose_rest(skeleton, pose);
    for (uint32_t i = 0; i < skeleton->count; i++) {
        rtk_quat parent = i ? rotations[skeleton->joints[i].parent] : RTK_NO_ROTATION;
        if (has_body[i])
            pose[i].rotation =
                rtk_quat_normalize(rtk_quat_multiply(rtk_quat_inverse(parent), rotations[i]));
        else
            rotations[i] = parent;
    }

    rtk_vec3 pelvis =
        rtk_pose_locate(skeleton, pose, (int32_t)joints[SKATE_PELVIS].index).translation;
    rtk_vec3 body = rtk_to_local(physical->root, physical->limbs[SKATE_PELVIS].position);
    pose[0].translation = rtk_add(pose[0].translation, rtk_sub(body, pelvis));
}

static void follow(rtk_player *player, const rtk_argument *arguments)
{
    skate_animator *animator = player->game;
    if (!animator->physical->ragdoll)
        return;
    animator->flags |= SKATE_LIMP;

    const rtk_skeleton *skeleton = &player->animation->source->skeleton;
    float age = player->now.values[RTK_VALUE_TIME] + player->frame_time;
    if (age >= arguments[FADE].number) {
        pose_as_ragdoll(skeleton, animator->physical, arguments, player->pose);
        return;
    }

    rtk_joint_pose limp[RTK_MAX_JOINTS];
    pose_as_ragdoll(skeleton, animator->physical, arguments, limp);

    /* The root frame has jumped upright with the bail, so only the limbs have a pose to leave. */
    player->pose[0] = limp[0];
    rtk_pose_blend(player->pose, limp, skeleton->count, age / arguments[FADE].number);
}

const rtk_behavior skate_follow_ragdoll = {
    .name = "follow_ragdoll",
    RTK_RULES(rules),
    .adjust = follow,
};
