/* Vectors of three floats. Space is right-handed with Y up: who faces +Z has +X on the left. */
#ifndef KIT_MATH_VECTOR_H
#define KIT_MATH_VECTOR_H

#include <math.h>
#include <stdbool.h>

#include <retick/math.h>

typedef struct rtk_vec3 {
    float x, y, z;
} rtk_vec3;

#define RTK_ZERO ((rtk_vec3){0, 0, 0})
#define RTK_AXIS_X ((rtk_vec3){1, 0, 0})
#define RTK_AXIS_Y ((rtk_vec3){0, 1, 0})
#define RTK_AXIS_Z ((rtk_vec3){0, 0, 1})

static inline rtk_vec3 rtk_add(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rtk_vec3 rtk_sub(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rtk_vec3 rtk_negate(rtk_vec3 v)
{
    return (rtk_vec3){-v.x, -v.y, -v.z};
}

static inline rtk_vec3 rtk_scale(rtk_vec3 v, float factor)
{
    return (rtk_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* Component by component. */
static inline rtk_vec3 rtk_multiply(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* a + b * factor */
static inline rtk_vec3 rtk_add_scaled(rtk_vec3 a, rtk_vec3 b, float factor)
{
    return (rtk_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline rtk_vec3 rtk_lerp(rtk_vec3 from, rtk_vec3 to, float share)
{
    return rtk_add_scaled(from, rtk_sub(to, from), share);
}

static inline float rtk_dot(rtk_vec3 a, rtk_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rtk_vec3 rtk_cross(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float rtk_length_squared(rtk_vec3 v)
{
    return rtk_dot(v, v);
}

static inline float rtk_length(rtk_vec3 v)
{
    return sqrtf(rtk_dot(v, v));
}

static inline float rtk_distance_squared(rtk_vec3 a, rtk_vec3 b)
{
    return rtk_length_squared(rtk_sub(a, b));
}

static inline float rtk_distance(rtk_vec3 a, rtk_vec3 b)
{
    return rtk_length(rtk_sub(a, b));
}

/* The unit vector along v, or `otherwise` if v is too short to have a direction. */
static inline rtk_vec3 rtk_normalize(rtk_vec3 v, rtk_vec3 otherwise)
{
    float squared = rtk_dot(v, v);
    return squared > 1e-24f ? rtk_scale(v, 1 / sqrtf(squared)) : otherwise;
}

static inline rtk_vec3 rtk_limit_length(rtk_vec3 v, float longest)
{
    float squared = rtk_dot(v, v);
    return squared > longest * longest ? rtk_scale(v, longest / sqrtf(squared)) : v;
}

/* What is left of v without its part along a unit vector. */
static inline rtk_vec3 rtk_reject(rtk_vec3 v, rtk_vec3 unit)
{
    return rtk_add_scaled(v, unit, -rtk_dot(v, unit));
}

static inline rtk_vec3 rtk_horizontal(rtk_vec3 v)
{
    return (rtk_vec3){v.x, 0, v.z};
}

static inline rtk_vec3 rtk_raise(rtk_vec3 v, float height)
{
    return (rtk_vec3){v.x, v.y + height, v.z};
}

static inline rtk_vec3 rtk_lowest(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){rtk_minf(a.x, b.x), rtk_minf(a.y, b.y), rtk_minf(a.z, b.z)};
}

static inline rtk_vec3 rtk_highest(rtk_vec3 a, rtk_vec3 b)
{
    return (rtk_vec3){rtk_maxf(a.x, b.x), rtk_maxf(a.y, b.y), rtk_maxf(a.z, b.z)};
}

static inline bool rtk_vec3_is_finite(rtk_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* A heading is the angle about Y from +Z toward +X. */
static inline float rtk_heading_of(rtk_vec3 forward)
{
    return rtk_atan2f(forward.x, forward.z);
}

static inline rtk_vec3 rtk_heading_forward(float heading)
{
    rtk_vec3 forward = RTK_ZERO;
    rtk_sincosf(heading, &forward.x, &forward.z);
    return forward;
}

#endif
