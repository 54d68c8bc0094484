#include "animation/pose.h"

void rtk_pose_rest(const rtk_skeleton *skeleton, rtk_joint_pose *pose)
{
    for (uint32_t i = 0; i < skeleton->count; i++)
        pose[i] = (rtk_joint_pose){RTK_NO_ROTATION, skeleton->joints[i].offset, RTK_UNIT_SCALE};
}

void rtk_pose_blend(rtk_joint_pose *restrict pose, const rtk_joint_pose *restrict other,
                    uint32_t count, float share)
{
    for (uint32_t i = 0; i < count; i++) {
        pose[i].rotation = rtk_quat_blend(pose[i].rotation, other[i].rotation, share);
        pose[i].translation = rtk_lerp(pose[i].translation, other[i].translation, share);
        pose[i].scale = rtk_lerp(pose[i].scale, other[i].scale, share);
    }
}

void rtk_pose_weigh(rtk_joint_pose *pose, uint32_t count, float weight)
{
    for (uint32_t i = 0; i < count; i++) {
        pose[i].rotation = rtk_quat_scale(pose[i].rotation, weight);
        pose[i].translation = rtk_scale(pose[i].translation, weight);
        pose[i].scale = rtk_scale(pose[i].scale, weight);
    }
}

void rtk_pose_add(rtk_joint_pose *restrict sum, const rtk_joint_pose *restrict pose, uint32_t count,
                  float weight)
{
    for (uint32_t i = 0; i < count; i++) {
        sum[i].rotation = rtk_quat_add_scaled(sum[i].rotation, pose[i].rotation, weight);
        sum[i].translation = rtk_add_scaled(sum[i].translation, pose[i].translation, weight);
        sum[i].scale = rtk_add_scaled(sum[i].scale, pose[i].scale, weight);
    }
}

void rtk_pose_normalize(rtk_joint_pose *pose, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        pose[i].rotation = rtk_quat_normalize(pose[i].rotation);
}

static rtk_vec3 across_x(rtk_vec3 v)
{
    return (rtk_vec3){-v.x, v.y, v.z};
}

/* The pose of joint `from`, handed across the body to joint `to`. */
static rtk_joint_pose change_side(rtk_joint_pose pose, const rtk_skeleton_joint *from,
                                  const rtk_skeleton_joint *to)
{
    rtk_vec3 asymmetry = rtk_sub(to->offset, across_x(from->offset));
    pose.translation = rtk_add(across_x(pose.translation), asymmetry);
    pose.rotation.y = -pose.rotation.y;
    pose.rotation.z = -pose.rotation.z;
    return pose;
}

/* The skeleton is symmetrical across X, not Z. So the body changes sides across X, and the root
 * makes that a mirror across Z by turning half round as well. */
void rtk_pose_mirror(const rtk_skeleton *skeleton, rtk_joint_pose *pose)
{
    rtk_quat root = pose[0].rotation;
    pose[0].rotation = (rtk_quat){-root.z, root.w, -root.x, root.y};
    pose[0].translation.z = -pose[0].translation.z;

    const rtk_skeleton_joint *joints = skeleton->joints;
    for (uint32_t i = 1; i < skeleton->count; i++) {
        uint32_t opposite = joints[i].opposite;
        if (opposite < i)
            continue;

        rtk_joint_pose own = pose[i];
        pose[i] = change_side(pose[opposite], &joints[opposite], &joints[i]);
        if (opposite != i)
            pose[opposite] = change_side(own, &joints[i], &joints[opposite]);
    }
}

void rtk_pose_place(const rtk_skeleton *skeleton, const rtk_joint_pose *pose, rtk_transform frame,
                    rtk_joint_pose *placed)
{
    rtk_joint_pose outside = {frame.rotation, frame.position, RTK_UNIT_SCALE};
    for (uint32_t i = 0; i < skeleton->count; i++) {
        const rtk_joint_pose *parent = i ? &placed[skeleton->joints[i].parent] : &outside;
        placed[i] = rtk_joint_compose(*parent, pose[i]);
    }
}

rtk_joint_pose rtk_pose_locate(const rtk_skeleton *skeleton, const rtk_joint_pose *pose,
                               int32_t joint)
{
    if (joint < 0)
        return (rtk_joint_pose){RTK_NO_ROTATION, RTK_ZERO, RTK_UNIT_SCALE};
    if (joint == 0)
        return pose[0];
    return rtk_joint_compose(rtk_pose_locate(skeleton, pose, skeleton->joints[joint].parent),
                             pose[joint]);
}
