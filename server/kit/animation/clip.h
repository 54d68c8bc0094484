/* Clips: keyframes of a whole pose, and curves of named attributes such as foot contact. */
#ifndef KIT_ANIMATION_CLIP_H
#define KIT_ANIMATION_CLIP_H

#include "animation/pose.h"

typedef struct rtk_attribute {
    const char *name;
    uint32_t opposite; /* what it becomes in a mirror, or itself */
} rtk_attribute;

/* Times are in seconds and ascend. Values are linear between them, and hold beyond the ends. */
typedef struct rtk_curve {
    uint32_t attribute;
    const float *times;
    const float *values;
    uint32_t count;
} rtk_curve;

typedef struct rtk_clip {
    const char *name;
    float length; /* in seconds */
    bool looping;

    const float *times;
    const rtk_joint_pose *poses; /* for each keyframe, every joint */
    uint32_t keyframe_count;

    const rtk_curve *curves;
    uint32_t curve_count;
} rtk_clip;

/* The pose at a time, with unit rotations. No sign is chosen between keyframes. */
void rtk_clip_sample(const rtk_clip *clip, uint32_t joint_count, float time,
                     rtk_joint_pose *restrict pose);

float rtk_curve_sample(const rtk_curve *curve, float time);

/* For those who make clips: gives each rotation the sign that is nearest its previous keyframe's,
 * and in the first keyframe nearest no rotation. Clips that start alike then agree in sign. */
void rtk_keyframes_align(rtk_joint_pose *poses, uint32_t keyframe_count, uint32_t joint_count);

#endif
