/* Skeletons, and their poses: an array with a scale, a rotation and a translation for each joint.
 *
 * At rest every joint is unrotated and unscaled, and the body faces +Z with its left toward +X. */
#ifndef KIT_ANIMATION_POSE_H
#define KIT_ANIMATION_POSE_H

#include <stdint.h>

#include "math/rotation.h"

enum {
    RTK_MAX_JOINTS = 256
};

typedef struct rtk_skeleton_joint {
    const char *name;
    int32_t parent;    /* an earlier joint; -1 for joint 0, the root */
    uint32_t opposite; /* the same joint on the other side of the body, or this one */
    rtk_vec3 offset;   /* from the parent, at rest */
} rtk_skeleton_joint;

typedef struct rtk_skeleton {
    const rtk_skeleton_joint *joints;
    uint32_t count;
} rtk_skeleton;

/* A joint in its parent's frame: scaled, then turned, then moved. */
typedef struct rtk_joint_pose {
    rtk_quat rotation;
    rtk_vec3 translation;
    rtk_vec3 scale;
} rtk_joint_pose;

#define RTK_UNIT_SCALE ((rtk_vec3){1, 1, 1})

void rtk_pose_rest(const rtk_skeleton *skeleton, rtk_joint_pose *pose);

/* The two-pose blend: moves `pose` part of the way to `other`, rotations by the shorter arc. */
void rtk_pose_blend(rtk_joint_pose *restrict pose, const rtk_joint_pose *restrict other,
                    uint32_t count, float share);

/* The multi-pose sum: weigh the first, add the others, then normalize once. No sign is chosen, so q
 * and -q cancel. A rotation that sums to nothing becomes no rotation. */
void rtk_pose_weigh(rtk_joint_pose *pose, uint32_t count, float weight);
void rtk_pose_add(rtk_joint_pose *restrict sum, const rtk_joint_pose *restrict pose, uint32_t count,
                  float weight);
void rtk_pose_normalize(rtk_joint_pose *pose, uint32_t count);

/* Makes the pose its own image in a mirror across Z, the left side doing what the right did.
 * Bones keep their lengths, even where the two sides differ. */
void rtk_pose_mirror(const rtk_skeleton *skeleton, rtk_joint_pose *pose);

/* Every joint as the world sees it, with the pose standing in the given frame. */
void rtk_pose_place(const rtk_skeleton *skeleton, const rtk_joint_pose *pose, rtk_transform frame,
                    rtk_joint_pose *placed);

/* One joint in the frame that the pose stands in. Joint -1 is that frame. */
rtk_joint_pose rtk_pose_locate(const rtk_skeleton *skeleton, const rtk_joint_pose *pose,
                               int32_t joint);

static inline rtk_joint_pose rtk_joint_compose(rtk_joint_pose parent, rtk_joint_pose child)
{
    rtk_vec3 offset = rtk_rotate(parent.rotation, rtk_multiply(parent.scale, child.translation));
    return (rtk_joint_pose){rtk_quat_multiply(parent.rotation, child.rotation),
                            rtk_add(parent.translation, offset),
                            rtk_multiply(parent.scale, child.scale)};
}

#endif
