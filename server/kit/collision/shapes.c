#include "collision/shapes.h"

/* Where a point falls along a span that starts at the origin, from 0 to 1. */
static inline float share_along(rtk_vec3 span, rtk_vec3 point)
{
    float squared = rtk_length_squared(span);
    return squared > 0 ? rtk_clampf(rtk_dot(span, point) / squared, 0, 1) : 0;
}

rtk_vec3 rtk_nearest_on_segment(rtk_segment segment, rtk_vec3 point)
{
    rtk_vec3 span = rtk_segment_span(segment);
    return rtk_add_scaled(segment.from, span, share_along(span, rtk_sub(point, segment.from)));
}

typedef struct nearest {
    rtk_vec3 offset;
    float squared;
} nearest;

/* The corners are relative to the point. Only a side that the point lies beyond can be nearest. */
static inline void try_side(nearest *best, rtk_vec3 from, rtk_vec3 to, rtk_vec3 normal)
{
    rtk_vec3 span = rtk_sub(to, from);
    if (rtk_dot(rtk_cross(from, span), normal) > 0)
        return;

    rtk_vec3 offset = rtk_add_scaled(from, span, share_along(span, rtk_negate(from)));
    float squared = rtk_length_squared(offset);
    if (squared < best->squared)
        *best = (nearest){offset, squared};
}

rtk_vec3 rtk_nearest_on_triangle(const rtk_triangle *triangle, rtk_vec3 point)
{
    rtk_vec3 a = rtk_sub(triangle->a, point);
    rtk_vec3 b = rtk_sub(triangle->b, point);
    rtk_vec3 c = rtk_sub(triangle->c, point);
    rtk_vec3 normal = rtk_triangle_cross(triangle);

    nearest best = {.squared = FLT_MAX};
    try_side(&best, a, b, normal);
    try_side(&best, b, c, normal);
    try_side(&best, c, a, normal);
    if (best.squared < FLT_MAX)
        return rtk_add(point, best.offset);
    return rtk_add_scaled(point, normal, rtk_dot(a, normal) / rtk_length_squared(normal));
}

rtk_segment rtk_bridge_segments(rtk_segment first, rtk_segment second)
{
    rtk_vec3 u = rtk_segment_span(first);
    rtk_vec3 v = rtk_segment_span(second);
    rtk_vec3 apart = rtk_sub(second.from, first.from);

    /* Start from where the two lines are nearest, then let each end answer the other. */
    rtk_vec3 across = rtk_cross(u, v);
    float s = share_along(across, rtk_cross(apart, v));
    float t = share_along(v, rtk_sub(rtk_scale(u, s), apart));
    s = share_along(u, rtk_add_scaled(apart, v, t));
    return (rtk_segment){rtk_add_scaled(first.from, u, s), rtk_add_scaled(second.from, v, t)};
}

static inline rtk_segment shorter(rtk_segment a, rtk_segment b)
{
    return rtk_distance_squared(b.from, b.to) < rtk_distance_squared(a.from, a.to) ? b : a;
}

rtk_segment rtk_bridge_to_triangle(rtk_segment segment, const rtk_triangle *triangle)
{
    rtk_segment best = {segment.from, rtk_nearest_on_triangle(triangle, segment.from)};
    if (rtk_distance_squared(segment.from, segment.to) == 0)
        return best;

    float share;
    if (rtk_segment_crosses(segment, triangle, &share)) {
        rtk_vec3 crossing = rtk_lerp(segment.from, segment.to, share);
        return (rtk_segment){crossing, crossing};
    }
    best = shorter(best, (rtk_segment){segment.to, rtk_nearest_on_triangle(triangle, segment.to)});
    best = shorter(best, rtk_bridge_segments(segment, (rtk_segment){triangle->a, triangle->b}));
    best = shorter(best, rtk_bridge_segments(segment, (rtk_segment){triangle->b, triangle->c}));
    return shorter(best, rtk_bridge_segments(segment, (rtk_segment){triangle->c, triangle->a}));
}

/* Which side of the edge from a to b a line through the origin passes. Two neighbors get the same
 * number for their shared edge, with opposite signs. In floats, rounding could still put a line
 * outside all of the triangles that meet in a corner. */
static inline double side_of(rtk_vec3 a, rtk_vec3 b, rtk_vec3 span)
{
    return ((double)a.y * b.z - (double)a.z * b.y) * span.x +
           ((double)a.z * b.x - (double)a.x * b.z) * span.y +
           ((double)a.x * b.y - (double)a.y * b.x) * span.z;
}

bool rtk_segment_crosses(rtk_segment segment, const rtk_triangle *triangle, float *share)
{
    rtk_vec3 span = rtk_segment_span(segment);
    rtk_vec3 a = rtk_sub(triangle->a, segment.from);
    rtk_vec3 b = rtk_sub(triangle->b, segment.from);
    rtk_vec3 c = rtk_sub(triangle->c, segment.from);

    double ab = side_of(a, b, span);
    double bc = side_of(b, c, span);
    if (ab * bc < 0)
        return false;
    double ca = side_of(c, a, span);
    if (ab * ca < 0 || bc * ca < 0)
        return false;

    rtk_vec3 normal = rtk_triangle_cross(triangle);
    float approach = rtk_dot(normal, span);
    if (approach == 0)
        return false;
    *share = rtk_dot(normal, a) / approach;
    return *share >= 0 && *share <= 1;
}
