#include "animation/reach.h"

/* A limb that is quite straight, or quite folded, no longer says which way it bends. */
#define LONGEST_SHARE 0.9995f
#define SHORTEST_SPAN 1e-4f

bool rtk_ends_a_limb(const rtk_skeleton *skeleton, uint32_t joint)
{
    return skeleton->joints[joint].parent > 0;
}

rtk_limb rtk_limb_ending_at(const rtk_skeleton *skeleton, const rtk_joint_pose *pose,
                            uint32_t joint)
{
    rtk_limb limb;
    limb.joints[2] = joint;
    limb.joints[1] = (uint32_t)skeleton->joints[joint].parent;
    limb.joints[0] = (uint32_t)skeleton->joints[limb.joints[1]].parent;

    rtk_joint_pose above = rtk_pose_locate(skeleton, pose, skeleton->joints[limb.joints[0]].parent);
    limb.base = above.rotation;
    for (int i = 0; i < 3; i++) {
        above = rtk_joint_compose(above, pose[limb.joints[i]]);
        limb.placed[i] = above;
    }
    return limb;
}

/* The shortest turn that lays one vector along another. */
static rtk_quat swing(rtk_vec3 from, rtk_vec3 to)
{
    return rtk_quat_between(rtk_normalize(from, RTK_AXIS_Y), rtk_normalize(to, RTK_AXIS_Y));
}

/* Where the middle joint must be, from the first, by the law of cosines. */
static rtk_vec3 middle_joint(float upper, float lower, rtk_vec3 direction, float span,
                             rtk_vec3 bend)
{
    float along = (upper * upper - lower * lower + span * span) / (2 * span);
    float across = sqrtf(rtk_maxf(upper * upper - along * along, 0));
    rtk_vec3 outward = rtk_normalize(rtk_reject(bend, direction), RTK_ZERO);
    return rtk_add_scaled(rtk_scale(direction, along), outward, across);
}

static rtk_quat relative_to(rtk_quat parent, rtk_quat child)
{
    return rtk_quat_normalize(rtk_quat_multiply(rtk_quat_inverse(parent), child));
}

void rtk_limb_reach(const rtk_limb *limb, rtk_transform target, rtk_vec3 bend, rtk_joint_pose *pose)
{
    const rtk_joint_pose *placed = limb->placed;
    rtk_vec3 upper_bone = rtk_sub(placed[1].translation, placed[0].translation);
    rtk_vec3 lower_bone = rtk_sub(placed[2].translation, placed[1].translation);
    float upper_length = rtk_length(upper_bone);
    float lower_length = rtk_length(lower_bone);

    rtk_vec3 to_target = rtk_sub(target.position, placed[0].translation);
    rtk_vec3 direction = rtk_normalize(to_target, RTK_AXIS_Y);
    float span = rtk_minf(rtk_length(to_target), (upper_length + lower_length) * LONGEST_SHARE);
    span = rtk_maxf(span, fabsf(upper_length - lower_length) + SHORTEST_SPAN);
    rtk_vec3 middle = middle_joint(upper_length, lower_length, direction, span, bend);
    rtk_vec3 end = rtk_scale(direction, span);

    rtk_quat upper_turn = swing(upper_bone, middle);
    rtk_quat lower_turn = swing(rtk_rotate(upper_turn, lower_bone), rtk_sub(end, middle));
    rtk_quat upper = rtk_quat_multiply(upper_turn, placed[0].rotation);
    rtk_quat lower =
        rtk_quat_multiply(lower_turn, rtk_quat_multiply(upper_turn, placed[1].rotation));

    pose[limb->joints[0]].rotation = relative_to(limb->base, upper);
    pose[limb->joints[1]].rotation = relative_to(upper, lower);
    pose[limb->joints[2]].rotation = relative_to(lower, target.rotation);
}
