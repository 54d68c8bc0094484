#include "animation/sketch.h"

#define KEYFRAMES_PER_SECOND 30

typedef struct moment {
    skate_key_pose pose;
    float lean_share;
} moment;

enum {
    NUMBERS = sizeof(moment) / sizeof(float)
};

typedef union numbers {
    moment named;
    float all[NUMBERS];
} numbers;

static skate_angles reflect_angles(skate_angles angles)
{
    return (skate_angles){-angles.turn, angles.bow, -angles.tilt};
}

static skate_key_pose other_side(const skate_key_pose *pose)
{
    skate_key_pose other = *pose;
    other.pelvis.x = -pose->pelvis.x;
    other.hips = reflect_angles(pose->hips);
    other.back = reflect_angles(pose->back);
    other.head = reflect_angles(pose->head);

    for (int side = 0; side < 2; side++) {
        other.arms[side] = pose->arms[1 - side];
        other.feet[side] = pose->feet[1 - side];
        other.feet[side].ankle.x *= -1;
        other.feet[side].heading *= -1;
    }
    return other;
}

static numbers numbers_of(const skate_key *key)
{
    return (numbers){{key->other_side ? other_side(key->pose) : *key->pose, key->lean_share}};
}

/* Each number's change per unit of phase, from a key to the next. Beyond the ends a loop goes
 * round, and anything else is at rest. */
static numbers slopes_after(const skate_motion *motion, int key)
{
    numbers slopes = {.all = {0}};
    int spans = (int)motion->key_count - 1;
    if (!motion->looping && (key < 0 || key >= spans))
        return slopes;

    const skate_key *from = &motion->keys[(key + spans) % spans];
    numbers start = numbers_of(from);
    numbers end = numbers_of(from + 1);
    for (int i = 0; i < NUMBERS; i++)
        slopes.all[i] = (end.all[i] - start.all[i]) / (from[1].phase - from->phase);
    return slopes;
}

/* The harmonic mean keeps a curve from overshooting its keys, so a foot stays above the ground. */
static float slope_at_key(float before, float after)
{
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

/* A cubic through the keys. */
static moment moment_at(const skate_motion *motion, float phase)
{
    if (motion->key_count == 1)
        return numbers_of(motion->keys).named;

    int key = 0;
    while (key + 2 < (int)motion->key_count && motion->keys[key + 1].phase <= phase)
        key++;
    float span = motion->keys[key + 1].phase - motion->keys[key].phase;
    float t = (phase - motion->keys[key].phase) / span;

    numbers result = numbers_of(&motion->keys[key]);
    numbers before = slopes_after(motion, key - 1);
    numbers within = slopes_after(motion, key);
    numbers after = slopes_after(motion, key + 1);
    for (int i = 0; i < NUMBERS; i++) {
        float leaving = slope_at_key(before.all[i], within.all[i]) * t * (1 - t) * (1 - t);
        float arriving = slope_at_key(within.all[i], after.all[i]) * t * t * (t - 1);
        result.all[i] += span * (within.all[i] * t * t * (3 - 2 * t) + leaving + arriving);
    }
    return result.named;
}

bool skate_sketch_fill_in(const skate_sketch *sketch, rtk_arena *arena, rtk_clip *clip)
{
    const skate_motion *motion = sketch->motion;
    uint32_t spans = motion->key_count > 1 ? (uint32_t)(sketch->length * KEYFRAMES_PER_SECOND) : 0;
    uint32_t count = spans + 1;

    float *times = rtk_arena_take(arena, count, sizeof *times);
    float *values = rtk_arena_take(arena, count, SKATE_ATTRIBUTES * sizeof *values);
    rtk_curve *curves = rtk_arena_take(arena, SKATE_ATTRIBUTES, sizeof *curves);
    rtk_joint_pose *poses = rtk_arena_take(arena, count, SKATE_JOINTS * sizeof *poses);
    if (!times || !values || !curves || !poses)
        return false;

    for (uint32_t i = 0; i < count; i++) {
        float phase = spans ? (float)i / (float)spans : 0;
        moment now = moment_at(motion, phase);
        rtk_vec3 lean = rtk_scale(sketch->lean, now.lean_share);

        times[i] = phase * sketch->length;
        skate_key_pose_apply(&now.pose, lean, poses + i * SKATE_JOINTS);
        values[ATTRIBUTE_LEFT_CONTACT * count + i] = now.pose.feet[0].contact;
        values[ATTRIBUTE_RIGHT_CONTACT * count + i] = now.pose.feet[1].contact;
        values[ATTRIBUTE_RECOIL * count + i] = rtk_length(lean);
    }
    rtk_keyframes_align(poses, count, SKATE_JOINTS);

    for (uint32_t i = 0; i < SKATE_ATTRIBUTES; i++)
        curves[i] = (rtk_curve){i, times, values + i * count, count};
    *clip = (rtk_clip){.name = sketch->name,
                       .length = sketch->length,
                       .looping = motion->looping,
                       .times = times,
                       .poses = poses,
                       .keyframe_count = count,
                       .curves = curves,
                       .curve_count = motion->recoils ? SKATE_ATTRIBUTES : ATTRIBUTE_RECOIL};
    return true;
}
