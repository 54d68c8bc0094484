/* Checks the skeleton and the clips: every index, and every number that could lead to a NaN. */
#include <inttypes.h>

#include "animation/linker.h"

#define SHORTEST_CLIP 0.001f
/* A curve that is meant to end with its clip may overshoot a length that was rounded. */
#define ROUNDING 0.005f
#define UNIT_TOLERANCE 1e-4f

static bool is_moderate(rtk_vec3 v)
{
    return fabsf(v.x) <= RTK_LARGEST_NUMBER && fabsf(v.y) <= RTK_LARGEST_NUMBER &&
           fabsf(v.z) <= RTK_LARGEST_NUMBER;
}

static bool check_joint(rtk_linker *linker, const rtk_skeleton *skeleton, uint32_t index)
{
    const rtk_skeleton_joint *joint = &skeleton->joints[index];
    if (index == 0 ? joint->parent != -1 : (uint32_t)joint->parent >= index)
        return rtk_linker_refuse(linker, "the root must come first, and a parent before its child");
    if (joint->opposite >= skeleton->count || skeleton->joints[joint->opposite].opposite != index)
        return rtk_linker_refuse(linker, "it is not the opposite of its opposite");
    if (!is_moderate(joint->offset))
        return rtk_linker_refuse(linker, "its offset is too large, or not a number");
    return true;
}

static bool check_skeleton(rtk_linker *linker)
{
    const rtk_animation_source *set = linker->source;
    for (uint32_t i = 0; i < set->skeleton.count; i++) {
        size_t mark = rtk_linker_enter_item(linker, "joints", i);
        if (!check_joint(linker, &set->skeleton, i))
            return false;
        rtk_linker_leave(linker, mark);
    }

    for (uint32_t i = 0; i < set->attribute_count; i++) {
        uint32_t opposite = set->attributes[i].opposite;
        if (opposite >= set->attribute_count || set->attributes[opposite].opposite != i)
            return rtk_linker_refuse(linker, "attribute %s is not the opposite of its opposite",
                                     set->attributes[i].name);
    }
    return true;
}

static bool check_times(rtk_linker *linker, const float *times, uint32_t count, float length)
{
    if (count == 0)
        return rtk_linker_refuse(linker, "it has no keys");

    for (uint32_t i = 0; i < count; i++) {
        if (!(times[i] >= 0 && times[i] <= length + ROUNDING))
            return rtk_linker_refuse(linker, "key %" PRIu32 " is at %g s, outside the clip's %g s",
                                     i, times[i], length);
        if (i > 0 && times[i] <= times[i - 1])
            return rtk_linker_refuse(linker, "key %" PRIu32 " is not later than the one before", i);
    }
    return true;
}

static bool check_curves(rtk_linker *linker, const rtk_clip *clip)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < clip->curve_count; i++) {
        const rtk_curve *curve = &clip->curves[i];
        if (curve->attribute >= linker->source->attribute_count || seen >> curve->attribute & 1)
            return rtk_linker_refuse(linker, "it has an unknown attribute, or one twice");
        seen |= UINT32_C(1) << curve->attribute;

        size_t mark = rtk_linker_enter(linker, "attributes");
        rtk_linker_enter(linker, linker->source->attributes[curve->attribute].name);
        if (!check_times(linker, curve->times, curve->count, clip->length))
            return false;
        for (uint32_t key = 0; key < curve->count; key++) {
            if (!rtk_linker_range(linker, "a value", curve->values[key], -RTK_LARGEST_NUMBER,
                                  RTK_LARGEST_NUMBER))
                return false;
        }
        rtk_linker_leave(linker, mark);
    }
    return true;
}

/* Also raises each joint's entry in `largest_scales` to the most that the clip scales it. */
static bool check_poses(rtk_linker *linker, const rtk_clip *clip, float *largest_scales)
{
    const rtk_skeleton *skeleton = &linker->source->skeleton;
    const rtk_joint_pose *pose = clip->poses;

    for (uint32_t key = 0; key < clip->keyframe_count; key++) {
        for (uint32_t joint = 0; joint < skeleton->count; joint++, pose++) {
            bool is_unit = fabsf(rtk_quat_dot(pose->rotation, pose->rotation) - 1) < UNIT_TOLERANCE;
            if (!is_unit || !is_moderate(pose->translation) || !is_moderate(pose->scale))
                return rtk_linker_refuse(
                    linker, "keyframe %" PRIu32 " gives %s %s", key, skeleton->joints[joint].name,
                    is_unit ? "a translation or scale that is too large, or not a number"
                            : "a rotation that is not of unit length");

            rtk_vec3 size = rtk_highest(pose->scale, rtk_negate(pose->scale));
            largest_scales[joint] =
                rtk_maxf(rtk_maxf(largest_scales[joint], size.x), rtk_maxf(size.y, size.z));
        }
    }
    return true;
}

/* Scales multiply down a chain of joints, so moderate ones can still overflow together. */
static bool check_scales(rtk_linker *linker, const float *largest_scales)
{
    const rtk_skeleton *skeleton = &linker->source->skeleton;
    float products[RTK_MAX_JOINTS];

    for (uint32_t i = 0; i < skeleton->count; i++) {
        const rtk_skeleton_joint *joint = &skeleton->joints[i];
        float own = rtk_maxf(rtk_maxf(largest_scales[i], largest_scales[joint->opposite]), 1);
        products[i] = i ? own * products[joint->parent] : own;
        if (products[i] > RTK_LARGEST_NUMBER)
            return rtk_linker_refuse(linker, "the clips can scale %s by more than %.7g",
                                     joint->name, RTK_LARGEST_NUMBER);
    }
    return true;
}

bool rtk_check_skeleton_and_clips(rtk_linker *linker)
{
    if (!check_skeleton(linker))
        return false;

    float largest_scales[RTK_MAX_JOINTS] = {0};
    for (uint32_t i = 0; i < linker->source->clip_count; i++) {
        const rtk_clip *clip = &linker->source->clips[i];
        size_t mark = rtk_linker_enter(linker, "clips");
        rtk_linker_enter(linker, clip->name);
        if (!rtk_linker_range(linker, "its length", clip->length, SHORTEST_CLIP,
                              RTK_LARGEST_NUMBER) ||
            !check_times(linker, clip->times, clip->keyframe_count, clip->length) ||
            !check_poses(linker, clip, largest_scales) || !check_curves(linker, clip))
            return false;
        rtk_linker_leave(linker, mark);
    }
    return check_scales(linker, largest_scales);
}
