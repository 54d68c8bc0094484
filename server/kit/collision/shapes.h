/* Boxes, segments, triangles and capsules, and the nearest points between them. */
#ifndef KIT_COLLISION_SHAPES_H
#define KIT_COLLISION_SHAPES_H

#include <float.h>

#include "math/vector.h"

typedef struct rtk_box {
    rtk_vec3 min, max;
} rtk_box;

typedef struct rtk_segment {
    rtk_vec3 from, to;
} rtk_segment;

typedef struct rtk_triangle {
    rtk_vec3 a, b, c;
} rtk_triangle;

/* All within `radius` of a segment. A sphere is a capsule whose axis has no length. */
typedef struct rtk_capsule {
    rtk_segment axis;
    float radius;
} rtk_capsule;

/* Holds nothing, and is what joining starts from. */
#define RTK_EMPTY_BOX ((rtk_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline rtk_box rtk_box_around(rtk_vec3 center, rtk_vec3 half_extents)
{
    return (rtk_box){rtk_sub(center, half_extents), rtk_add(center, half_extents)};
}

static inline rtk_box rtk_box_grow(rtk_box box, float margin)
{
    rtk_vec3 each_way = {margin, margin, margin};
    return (rtk_box){rtk_sub(box.min, each_way), rtk_add(box.max, each_way)};
}

static inline rtk_box rtk_box_join(rtk_box a, rtk_box b)
{
    return (rtk_box){rtk_lowest(a.min, b.min), rtk_highest(a.max, b.max)};
}

static inline rtk_box rtk_box_include(rtk_box box, rtk_vec3 point)
{
    return (rtk_box){rtk_lowest(box.min, point), rtk_highest(box.max, point)};
}

static inline rtk_vec3 rtk_box_center(rtk_box box)
{
    return rtk_scale(rtk_add(box.min, box.max), 0.5f);
}

static inline rtk_vec3 rtk_box_size(rtk_box box)
{
    return rtk_sub(box.max, box.min);
}

/* Touching counts. Y is last, because levels are mostly flat. */
static inline bool rtk_boxes_overlap(const rtk_box *a, const rtk_box *b)
{
    return a->min.x <= b->max.x && a->max.x >= b->min.x && a->min.z <= b->max.z &&
           a->max.z >= b->min.z && a->min.y <= b->max.y && a->max.y >= b->min.y;
}

static inline rtk_box rtk_segment_box(rtk_segment segment)
{
    return (rtk_box){rtk_lowest(segment.from, segment.to), rtk_highest(segment.from, segment.to)};
}

static inline rtk_vec3 rtk_segment_span(rtk_segment segment)
{
    return rtk_sub(segment.to, segment.from);
}

static inline rtk_box rtk_triangle_box(const rtk_triangle *triangle)
{
    return rtk_box_include(rtk_segment_box((rtk_segment){triangle->a, triangle->b}), triangle->c);
}

static inline rtk_vec3 rtk_triangle_center(const rtk_triangle *triangle)
{
    return rtk_scale(rtk_add(rtk_add(triangle->a, triangle->b), triangle->c), 1.0f / 3);
}

/* Toward who sees the corners counterclockwise, and twice as long as the area is large. */
static inline rtk_vec3 rtk_triangle_cross(const rtk_triangle *triangle)
{
    return rtk_cross(rtk_sub(triangle->b, triangle->a), rtk_sub(triangle->c, triangle->a));
}

rtk_vec3 rtk_nearest_on_segment(rtk_segment segment, rtk_vec3 point);
rtk_vec3 rtk_nearest_on_triangle(const rtk_triangle *triangle, rtk_vec3 point);

/* The shortest segment from the first shape to the second. It has no length where they cross. */
rtk_segment rtk_bridge_segments(rtk_segment first, rtk_segment second);
rtk_segment rtk_bridge_to_triangle(rtk_segment segment, const rtk_triangle *triangle);

/* Whether a segment passes through a triangle, from either side, and at what share of its length.
 * No segment slips between two triangles that share an edge. */
bool rtk_segment_crosses(rtk_segment segment, const rtk_triangle *triangle, float *share);

/* Whether the endless line through a segment passes within `slack` of a box, along each axis. */
static inline bool rtk_line_meets_box(const rtk_segment *line, const rtk_box *box, float slack)
{
    rtk_vec3 span = rtk_segment_span(*line);
    rtk_vec3 half = rtk_add_scaled((rtk_vec3){slack, slack, slack}, rtk_box_size(*box), 0.5f);
    rtk_vec3 miss = rtk_cross(span, rtk_sub(rtk_box_center(*box), line->from));
    return fabsf(miss.y) <= half.x * fabsf(span.z) + half.z * fabsf(span.x) &&
           fabsf(miss.x) <= half.y * fabsf(span.z) + half.z * fabsf(span.y) &&
           fabsf(miss.z) <= half.x * fabsf(span.y) + half.y * fabsf(span.x);
}

static inline bool rtk_segment_meets_box(rtk_segment segment, rtk_box box)
{
    rtk_box bounds = rtk_segment_box(segment);
    return rtk_boxes_overlap(&bounds, &box) && rtk_line_meets_box(&segment, &box, 0);
}

#endif
