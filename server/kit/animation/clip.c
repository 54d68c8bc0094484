#include "animation/clip.h"

#include <string.h>

/* A share of the way from one key to the next. On a key, and beyond the ends, the share is 0. */
typedef struct between_keys {
    uint32_t key;
    float share;
} between_keys;

static between_keys find_time(const float *times, uint32_t count, float time)
{
    uint32_t low = 0;
    uint32_t high = count - 1;
    if (time <= times[low])
        return (between_keys){low, 0};
    if (time >= times[high])
        return (between_keys){high, 0};

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return (between_keys){low, (time - times[low]) / (times[high] - times[low])};
}

void rtk_clip_sample(const rtk_clip *clip, uint32_t joint_count, float time,
                     rtk_joint_pose *restrict pose)
{
    between_keys at = find_time(clip->times, clip->keyframe_count, time);
    const rtk_joint_pose *from = clip->poses + (size_t)at.key * joint_count;
    if (at.share == 0) {
        memcpy(pose, from, joint_count * sizeof *pose);
        return;
    }

    const rtk_joint_pose *to = from + joint_count;
    for (uint32_t i = 0; i < joint_count; i++) {
        rtk_quat kept = rtk_quat_scale(from[i].rotation, 1 - at.share);
        pose[i].rotation = rtk_quat_normalize(rtk_quat_add_scaled(kept, to[i].rotation, at.share));
        pose[i].translation = rtk_lerp(from[i].translation, to[i].translation, at.share);
        pose[i].scale = rtk_lerp(from[i].scale, to[i].scale, at.share);
    }
}

float rtk_curve_sample(const rtk_curve *curve, float time)
{
    between_keys at = find_time(curve->times, curve->count, time);
    if (at.share == 0)
        return curve->values[at.key];
    return rtk_lerpf(curve->values[at.key], curve->values[at.key + 1], at.share);
}

void rtk_keyframes_align(rtk_joint_pose *poses, uint32_t keyframe_count, uint32_t joint_count)
{
    for (size_t i = 0; i < (size_t)keyframe_count * joint_count; i++) {
        rtk_quat previous = i < joint_count ? RTK_NO_ROTATION : poses[i - joint_count].rotation;
        if (rtk_quat_dot(previous, poses[i].rotation) < 0)
            poses[i].rotation = rtk_quat_scale(poses[i].rotation, -1);
    }
}
