/* Bends an arm or a leg so that it ends at a given place: inverse kinematics for two bones. */
#ifndef KIT_ANIMATION_REACH_H
#define KIT_ANIMATION_REACH_H

#include "animation/pose.h"

/* A limb's three joints in the frame that the pose stands in, as they are before it reaches. */
typedef struct rtk_limb {
    uint32_t joints[3];       /* hip, knee, ankle; or shoulder, elbow, wrist */
    rtk_joint_pose placed[3]; /* of the same three */
    rtk_quat base;            /* the rotation of the joint that the limb hangs from */
} rtk_limb;

/* True if the joint has a parent and a grandparent to bend. */
bool rtk_ends_a_limb(const rtk_skeleton *skeleton, uint32_t joint);

rtk_limb rtk_limb_ending_at(const rtk_skeleton *skeleton, const rtk_joint_pose *pose,
                            uint32_t joint);

/* Puts the limb's end at the target, or as near as it reaches, with the middle joint pointing
 * toward `bend`. Only rotations change, so the bones keep their lengths. */
void rtk_limb_reach(const rtk_limb *limb, rtk_transform target, rtk_vec3 bend,
                    rtk_joint_pose *pose);

#endif
