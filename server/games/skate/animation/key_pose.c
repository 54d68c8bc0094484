#include "animation/reach.h"
#include "animation/sketch.h"

#define DEGREE (RTK_PI_F / 180)

/* What a lean of length 1 does. */
#define LEAN_SHIFT 0.13f /* of the pelvis, the same way */
#define LEAN_SINK 0.07f
#define LEAN_TIP (13 * DEGREE) /* of the hips, and as much again of the back */
#define LEAN_ARM_SPREAD 35.0f

/* The lower back takes this much of a bend, and the chest the rest. */
#define SPINE_SHARE 0.6f

static const struct {
    float outward; /* the sign of X */
    uint32_t shoulder, elbow, hip, ankle;
} sides[2] = {
    {1, JOINT_LEFT_SHOULDER, JOINT_LEFT_ELBOW, JOINT_LEFT_HIP, JOINT_LEFT_ANKLE},
    {-1, JOINT_RIGHT_SHOULDER, JOINT_RIGHT_ELBOW, JOINT_RIGHT_HIP, JOINT_RIGHT_ANKLE},
};

static rtk_quat about(rtk_vec3 axis, float degrees)
{
    return rtk_quat_about(axis, degrees * DEGREE);
}

static rtk_quat rotation_of(skate_angles angles, float share)
{
    rtk_quat turned = rtk_quat_multiply(about(RTK_AXIS_Y, angles.turn * share),
                                        about(RTK_AXIS_X, angles.bow * share));
    return rtk_quat_multiply(turned, about(RTK_AXIS_Z, angles.tilt * share));
}

/* The rotation that tips +Y toward a lean. */
static rtk_quat tip_toward(rtk_vec3 lean)
{
    rtk_vec3 axis = rtk_normalize(rtk_cross(RTK_AXIS_Y, lean), RTK_AXIS_X);
    return rtk_quat_about(axis, rtk_length(lean) * LEAN_TIP);
}

static void pose_trunk(const skate_key_pose *key, rtk_vec3 lean, rtk_joint_pose *pose)
{
    rtk_quat hips = rotation_of(key->hips, 1);
    rtk_vec3 shifted = rtk_add_scaled(key->pelvis, lean, LEAN_SHIFT);
    pose[JOINT_PELVIS].translation = rtk_raise(shifted, -LEAN_SINK * rtk_length(lean));
    pose[JOINT_PELVIS].rotation = rtk_quat_multiply(tip_toward(lean), hips);

    pose[JOINT_SPINE].rotation = rtk_quat_multiply(tip_toward(rtk_unrotate(hips, lean)),
                                                   rotation_of(key->back, SPINE_SHARE));
    pose[JOINT_CHEST].rotation = rotation_of(key->back, 1 - SPINE_SHARE);
    pose[JOINT_NECK].rotation = rotation_of(key->head, 0.5f);
    pose[JOINT_HEAD].rotation = rotation_of(key->head, 0.5f);
}

static void pose_arm(const skate_arm *arm, int side, float balancing, rtk_joint_pose *pose)
{
    float spread = (arm->spread + balancing * LEAN_ARM_SPREAD) * sides[side].outward;
    pose[sides[side].shoulder].rotation =
        rtk_quat_multiply(about(RTK_AXIS_X, -arm->swing), about(RTK_AXIS_Z, spread));
    pose[sides[side].elbow].rotation = about(RTK_AXIS_X, -arm->bend);
}

/* The thigh turns with the foot, and the knee points over the toes. */
static void pose_leg(const skate_foot *foot, int side, float hips_turn, rtk_joint_pose *pose)
{
    pose[sides[side].hip].rotation = about(RTK_AXIS_Y, foot->heading - hips_turn);
    rtk_limb leg = rtk_limb_ending_at(&skate_skeleton, pose, sides[side].ankle);

    skate_angles sole = {.turn = foot->heading, .bow = foot->heel};
    rtk_vec3 toes = rtk_heading_forward(foot->heading * DEGREE);
    rtk_limb_reach(&leg, (rtk_transform){foot->ankle, rotation_of(sole, 1)}, toes, pose);
}

void skate_key_pose_apply(const skate_key_pose *key, rtk_vec3 lean, rtk_joint_pose *pose)
{
    rtk_pose_rest(&skate_skeleton, pose);
    pose_trunk(key, lean, pose);
    for (int side = 0; side < 2; side++) {
        pose_arm(&key->arms[side], side, rtk_length(lean), pose);
        pose_leg(&key->feet[side], side, key->hips.turn, pose);
    }
}
