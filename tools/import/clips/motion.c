#include "motion.h"

#include <assimp/cimport.h>
#include <string.h>

#include "collision/shapes.h"

/* What assimp means by a rate of 0. */
#define USUAL_TICKS_PER_SECOND 25.0

/* The kit's blend between keyframes is not quite an even turn, which shows only over long gaps. */
#define WIDEST_GAP (1 / 29.0)
#define NARROWEST_GAP 1e-4
#define SHORTEST_MOTION 0.001
#define LENGTH_OF_A_STILL 1.0f

/* The moments at which a motion is looked at, to judge it as a whole. */
#define SAMPLES 33

/* Of the body's height. A joint that slides further than this is not just stretching a bone. */
#define LONGEST_STRETCH 0.1f

struct times {
    double *items;
    size_t count;
};

/* Two keys of a track, and how far a time is from the first to the second. */
struct span {
    size_t first, second;
    float share;
};

bool motion_open(struct motion *motion, const struct aiAnimation *animation, const struct rig *rig,
                 struct error *error)
{
    double rate = animation->mTicksPerSecond;
    motion->ticks_per_second = rate > 0 ? rate : USUAL_TICKS_PER_SECOND;
    motion->length = animation->mDuration / motion->ticks_per_second;
    if (!(motion->length >= 0 && isfinite(motion->length) && isfinite(rate)))
        return fail(error, "\"%s\" has no usable frame time", motion->name);

    bool moves_a_joint = false;
    bool is_still = true;
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *track = animation->mChannels[i];
        int matches = 0;
        for (uint32_t joint = 0; joint < rig->count; joint++) {
            if (strcmp(rig->nodes[joint]->mName.data, track->mNodeName.data) == 0) {
                motion->tracks[joint] = track;
                matches++;
            }
        }
        if (matches > 1)
            return fail(error, "%d joints are named \"%s\"; give each a name of its own", matches,
                        track->mNodeName.data);
        moves_a_joint |= matches == 1;
        is_still &= track->mNumPositionKeys < 2 && track->mNumRotationKeys < 2 &&
                    track->mNumScalingKeys < 2;
    }

    if (is_still)
        motion->length = 0;
    return moves_a_joint || fail(error, "\"%s\" moves no joint of the skeleton", motion->name);
}

/* Every kind of key begins with its time. */
static double key_time(const void *keys, size_t key_size, size_t index)
{
    double time;
    memcpy(&time, (const char *)keys + index * key_size, sizeof time);
    return time;
}

static struct span find_span(const void *keys, size_t key_size, size_t count, double tick)
{
    size_t low = 0;
    size_t high = count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (key_time(keys, key_size, middle) <= tick)
            low = middle;
        else
            high = middle;
    }

    double start = key_time(keys, key_size, low);
    double width = key_time(keys, key_size, high) - start;
    return (struct span){low, high,
                         width > 0 ? rtk_clampf((float)((tick - start) / width), 0, 1) : 0};
}

static rtk_vec3 sample_vector(const struct aiVectorKey *keys, size_t count, double tick)
{
    struct span span = find_span(keys, sizeof *keys, count, tick);
    struct aiVector3D from = keys[span.first].mValue;
    struct aiVector3D to = keys[span.second].mValue;
    return rtk_lerp((rtk_vec3){from.x, from.y, from.z}, (rtk_vec3){to.x, to.y, to.z}, span.share);
}

static rtk_quat sample_rotation(const struct aiQuatKey *keys, size_t count, double tick)
{
    struct span span = find_span(keys, sizeof *keys, count, tick);
    struct aiQuaternion turn;
    aiQuaternionInterpolate(&turn, &keys[span.first].mValue, &keys[span.second].mValue, span.share);
    return rtk_quat_normalize((rtk_quat){turn.x, turn.y, turn.z, turn.w});
}

static rtk_joint_pose sample_joint(const struct motion *motion, const struct rig *rig,
                                   uint32_t joint, double seconds)
{
    const struct aiNodeAnim *track = motion->tracks[joint];
    double tick = seconds * motion->ticks_per_second;
    rtk_joint_pose local = rig->local_rest[joint];

    if (track && track->mNumPositionKeys)
        local.translation = sample_vector(track->mPositionKeys, track->mNumPositionKeys, tick);
    if (track && track->mNumRotationKeys)
        local.rotation = sample_rotation(track->mRotationKeys, track->mNumRotationKeys, tick);
    if (track && track->mNumScalingKeys)
        local.scale = sample_vector(track->mScalingKeys, track->mNumScalingKeys, tick);
    return rig_restate(rig, joint, local);
}

static void add_ticks(struct times *ticks, const void *keys, size_t key_size, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isfinite(key_time(keys, key_size, i)))
            *APPEND(ticks->items, ticks->count) = key_time(keys, key_size, i);
    }
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Every track's, in order, and at least one. */
static struct times key_ticks(const struct motion *motion, uint32_t joint_count)
{
    struct times ticks = {0};
    *APPEND(ticks.items, ticks.count) = 0;
    for (uint32_t i = 0; i < joint_count; i++) {
        const struct aiNodeAnim *track = motion->tracks[i];
        if (!track)
            continue;
        add_ticks(&ticks, track->mPositionKeys, sizeof(struct aiVectorKey),
                  track->mNumPositionKeys);
        add_ticks(&ticks, track->mRotationKeys, sizeof(struct aiQuatKey), track->mNumRotationKeys);
        add_ticks(&ticks, track->mScalingKeys, sizeof(struct aiVectorKey), track->mNumScalingKeys);
    }
    qsort(ticks.items, ticks.count, sizeof *ticks.items, ascending);
    return ticks;
}

/* Adds a time, and enough before it to close the gap. False if that would make more than `most`. */
static bool extend_to(struct times *times, double time, size_t most)
{
    double last = times->items[times->count - 1];
    if ((float)time == (float)last)
        return true;

    double steps = ceil((time - last) / WIDEST_GAP);
    if ((double)times->count + steps > (double)most)
        return false;
    for (size_t step = 1; step < (size_t)steps; step++)
        *APPEND(times->items, times->count) = last + (time - last) * (double)step / steps;
    *APPEND(times->items, times->count) = time;
    return true;
}

/* In seconds from the start of the cut. */
static bool choose_times(const struct motion *motion, uint32_t joint_count, struct cut cut,
                         size_t most, struct times *times)
{
    double length = cut.to - cut.from;
    *APPEND(times->items, times->count) = 0;
    if (length < SHORTEST_MOTION)
        return most > 0;

    struct times ticks = key_ticks(motion, joint_count);
    bool fits = true;
    for (size_t i = 0; fits && i < ticks.count; i++) {
        double time = ticks.items[i] / motion->ticks_per_second - cut.from;
        if (time > times->items[times->count - 1] + NARROWEST_GAP && time < length - NARROWEST_GAP)
            fits = extend_to(times, time, most);
    }
    free(ticks.items);
    return fits && extend_to(times, length, most);
}

static double time_of_sample(const struct motion *motion, int sample)
{
    return motion->length * sample / (SAMPLES - 1);
}

static double height_at(const struct motion *motion, const struct rig *rig, double seconds)
{
    rtk_joint_pose world[RTK_MAX_JOINTS];
    rtk_box box = RTK_EMPTY_BOX;
    for (uint32_t joint = 0; joint < rig->count; joint++) {
        int32_t parent = rig->joints[joint].parent;
        rtk_joint_pose local = sample_joint(motion, rig, joint, seconds);
        world[joint] = parent < 0 ? local : rtk_joint_compose(world[parent], local);
        box = rtk_box_include(box, world[joint].translation);
    }
    return rtk_box_size(box).y;
}

/* The median, which neither a jump nor a crouch moves. */
float motion_height(const struct motion *motion, const struct rig *rig)
{
    double heights[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        heights[i] = height_at(motion, rig, time_of_sample(motion, i));
    qsort(heights, SAMPLES, sizeof *heights, ascending);
    return (float)heights[SAMPLES / 2];
}

/* Joints are listed depth first, so those below one follow it. */
static bool carries_most_joints(const struct rig *rig, uint32_t joint)
{
    uint32_t end = joint + 1;
    while (end < rig->count && rig->joints[end].parent >= (int32_t)joint)
        end++;
    return 2 * (end - joint) > rig->count;
}

/* Many rigs have a still joint on the ground above the hips, and some move both. */
static bool carries_travel(const struct motion *motion, const struct rig *rig, uint32_t joint)
{
    if (joint == 0 || !carries_most_joints(rig, joint))
        return joint == 0;

    rtk_box places = RTK_EMPTY_BOX;
    for (int i = 0; i < SAMPLES; i++)
        places = rtk_box_include(
            places, sample_joint(motion, rig, joint, time_of_sample(motion, i)).translation);
    return rtk_length(rtk_box_size(places)) > LONGEST_STRETCH * motion_height(motion, rig);
}

static rtk_joint_pose world_pose(const struct rig *rig, const rtk_joint_pose *locals, int32_t joint)
{
    int32_t parent = rig->joints[joint].parent;
    return parent < 0 ? locals[joint]
                      : rtk_joint_compose(world_pose(rig, locals, parent), locals[joint]);
}

/* A step in the world, as a change of that joint's translation. */
static rtk_vec3 in_parent_frame(const struct rig *rig, const rtk_joint_pose *locals, int32_t joint,
                                rtk_vec3 step)
{
    if (rig->joints[joint].parent < 0)
        return step;

    rtk_joint_pose parent = world_pose(rig, locals, rig->joints[joint].parent);
    rtk_vec3 turned = rtk_rotate(rtk_quat_inverse(parent.rotation), step);
    return (rtk_vec3){turned.x / parent.scale.x, turned.y / parent.scale.y,
                      turned.z / parent.scale.z};
}

/* The joint then starts and ends over the origin. */
static void remove_travel(const rtk_clip *clip, const struct rig *rig, int32_t joint,
                          rtk_joint_pose *poses)
{
    const rtk_joint_pose *last = &poses[(clip->keyframe_count - 1) * rig->count];
    rtk_vec3 start = rtk_horizontal(world_pose(rig, poses, joint).translation);
    rtk_vec3 end = rtk_horizontal(world_pose(rig, last, joint).translation);

    for (uint32_t key = 0; key < clip->keyframe_count; key++) {
        rtk_joint_pose *locals = &poses[key * rig->count];
        rtk_vec3 travel = rtk_lerp(start, end, clip->times[key] / clip->length);
        locals[joint].translation =
            rtk_sub(locals[joint].translation, in_parent_frame(rig, locals, joint, travel));
    }
}

static void turn_root(const rtk_clip *clip, uint32_t joint_count, double degrees,
                      rtk_joint_pose *poses)
{
    rtk_quat turn = rtk_quat_heading((float)(degrees * RTK_PI / 180));
    for (uint32_t key = 0; key < clip->keyframe_count; key++) {
        rtk_joint_pose *root = &poses[key * joint_count];
        root->translation = rtk_rotate(turn, root->translation);
        root->rotation = rtk_quat_multiply(turn, root->rotation);
    }
}

bool motion_cut(const struct motion *motion, const struct rig *rig, struct cut cut, size_t *room,
                struct pool *pool, rtk_clip *clip)
{
    struct times chosen = {0};
    if (!choose_times(motion, rig->count, cut, *room / rig->count, &chosen)) {
        free(chosen.items);
        return false;
    }
    *room -= chosen.count * rig->count;

    float *times = pool_take(pool, chosen.count, sizeof *times);
    rtk_joint_pose *poses = pool_take(pool, chosen.count * rig->count, sizeof *poses);
    for (size_t key = 0; key < chosen.count; key++) {
        times[key] = (float)chosen.items[key];
        for (uint32_t joint = 0; joint < rig->count; joint++)
            poses[key * rig->count + joint] =
                sample_joint(motion, rig, joint, cut.from + chosen.items[key]);
    }
    free(chosen.items);

    clip->times = times;
    clip->poses = poses;
    clip->keyframe_count = (uint32_t)chosen.count;
    clip->length = chosen.count > 1 ? times[chosen.count - 1] : LENGTH_OF_A_STILL;
    for (uint32_t joint = 0; cut.in_place && joint < rig->count; joint++) {
        if (carries_travel(motion, rig, joint))
            remove_travel(clip, rig, (int32_t)joint, poses);
    }
    turn_root(clip, rig->count, cut.turn, poses);
    rtk_keyframes_align(poses, clip->keyframe_count, rig->count);
    return true;
}
