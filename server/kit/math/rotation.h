/* Unit quaternions, and rigid transforms made of a position and a quaternion. */
#ifndef KIT_MATH_ROTATION_H
#define KIT_MATH_ROTATION_H

#include "math/vector.h"

typedef struct rtk_quat {
    float x, y, z, w;
} rtk_quat;

/* Takes a point of its own frame to the parent's: turned first, then moved. */
typedef struct rtk_transform {
    rtk_vec3 position;
    rtk_quat rotation;
} rtk_transform;

#define RTK_NO_ROTATION ((rtk_quat){0, 0, 0, 1})

static inline float rtk_quat_dot(rtk_quat a, rtk_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline rtk_quat rtk_quat_scale(rtk_quat q, float factor)
{
    return (rtk_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

/* a + b * factor, as four numbers. */
static inline rtk_quat rtk_quat_add_scaled(rtk_quat a, rtk_quat b, float factor)
{
    return (rtk_quat){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor,
                      a.w + b.w * factor};
}

/* A quaternion of no length gives no rotation. */
static inline rtk_quat rtk_quat_normalize(rtk_quat q)
{
    float squared = rtk_quat_dot(q, q);
    return squared > 1e-24f ? rtk_quat_scale(q, 1 / sqrtf(squared)) : RTK_NO_ROTATION;
}

static inline rtk_quat rtk_quat_inverse(rtk_quat q)
{
    return (rtk_quat){-q.x, -q.y, -q.z, q.w};
}

/* Turns by b, then by a. */
static inline rtk_quat rtk_quat_multiply(rtk_quat a, rtk_quat b)
{
    return (rtk_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline rtk_vec3 rtk_rotate(rtk_quat q, rtk_vec3 v)
{
    rtk_vec3 axis = {q.x, q.y, q.z};
    rtk_vec3 twice = rtk_scale(rtk_cross(axis, v), 2);
    return rtk_add(rtk_add_scaled(v, twice, q.w), rtk_cross(axis, twice));
}

static inline rtk_vec3 rtk_unrotate(rtk_quat q, rtk_vec3 v)
{
    return rtk_rotate(rtk_quat_inverse(q), v);
}

/* Where a rotation takes +X, +Y and +Z. */
static inline rtk_vec3 rtk_quat_left(rtk_quat q)
{
    return (rtk_vec3){1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
                      2 * (q.x * q.z - q.w * q.y)};
}

static inline rtk_vec3 rtk_quat_up(rtk_quat q)
{
    return (rtk_vec3){2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
                      2 * (q.y * q.z + q.w * q.x)};
}

static inline rtk_vec3 rtk_quat_forward(rtk_quat q)
{
    return (rtk_vec3){2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
                      1 - 2 * (q.x * q.x + q.y * q.y)};
}

static inline rtk_quat rtk_quat_about(rtk_vec3 unit_axis, float angle)
{
    float sine, cosine;
    rtk_sincosf(angle / 2, &sine, &cosine);
    return (rtk_quat){unit_axis.x * sine, unit_axis.y * sine, unit_axis.z * sine, cosine};
}

/* Upright, with +Z along the heading. */
static inline rtk_quat rtk_quat_heading(float heading)
{
    return rtk_quat_about(RTK_AXIS_Y, heading);
}

/* The same frame with its own X and Z turned around. Exact. */
static inline rtk_quat rtk_quat_turn_around(rtk_quat q)
{
    return (rtk_quat){-q.z, q.w, q.x, -q.y};
}

/* The shortest rotation that takes one unit vector to another. */
static inline rtk_quat rtk_quat_between(rtk_vec3 from, rtk_vec3 to)
{
    float w = 1 + rtk_dot(from, to);
    rtk_vec3 axis = rtk_cross(from, to);
    if (w < 1e-6f) {
        /* They are opposite, so any axis across them will do. */
        axis = rtk_cross(from, fabsf(from.y) < 0.9f ? RTK_AXIS_Y : RTK_AXIS_X);
        w = 0;
    }
    return rtk_quat_normalize((rtk_quat){axis.x, axis.y, axis.z, w});
}

/* The frame whose +Y is the unit vector `up`, and whose +Z is as near `forward` as it can be. */
static inline rtk_quat rtk_quat_look(rtk_vec3 forward, rtk_vec3 up)
{
    rtk_quat tilt = rtk_quat_between(RTK_AXIS_Y, up);
    return rtk_quat_multiply(tilt, rtk_quat_heading(rtk_heading_of(rtk_unrotate(tilt, forward))));
}

/* Blends along the shorter arc. Its speed is not quite constant. */
static inline rtk_quat rtk_quat_blend(rtk_quat from, rtk_quat to, float share)
{
    float signed_share = rtk_quat_dot(from, to) < 0 ? -share : share;
    return rtk_quat_normalize(
        rtk_quat_add_scaled(rtk_quat_scale(from, 1 - share), to, signed_share));
}

/* Turns further by a small rotation, given in the parent's frame as its axis times its angle. */
static inline rtk_quat rtk_quat_advance(rtk_quat q, rtk_vec3 turn)
{
    rtk_quat change = rtk_quat_multiply((rtk_quat){turn.x, turn.y, turn.z, 0}, q);
    return rtk_quat_normalize(rtk_quat_add_scaled(q, change, 0.5f));
}

static inline bool rtk_quat_is_finite(rtk_quat q)
{
    return isfinite(q.x) && isfinite(q.y) && isfinite(q.z) && isfinite(q.w);
}

static inline rtk_vec3 rtk_to_world(rtk_transform frame, rtk_vec3 point)
{
    return rtk_add(frame.position, rtk_rotate(frame.rotation, point));
}

static inline rtk_vec3 rtk_to_local(rtk_transform frame, rtk_vec3 point)
{
    return rtk_unrotate(frame.rotation, rtk_sub(point, frame.position));
}

/* A child's frame, given in its parent's, as the parent's parent sees it. */
static inline rtk_transform rtk_compose(rtk_transform parent, rtk_transform child)
{
    return (rtk_transform){rtk_to_world(parent, child.position),
                           rtk_quat_multiply(parent.rotation, child.rotation)};
}

#endif
