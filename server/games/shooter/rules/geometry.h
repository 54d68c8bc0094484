/* Points and boxes. X grows to the right and Y downward, so the ship flies toward Y = 0. */
#ifndef SHOOTER_GEOMETRY_H
#define SHOOTER_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 192,
    FRACTION_BITS = 16, /* a "fine" number counts 1/65536ths of a pixel */
    FINE_PIXEL = 1 << FRACTION_BITS,
};

typedef struct point {
    int32_t x, y;
} point;

/* The right and bottom edges lie just outside, so boxes that only touch do not overlap. */
typedef struct box {
    int32_t left, top, right, bottom;
} box;

static inline int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return lesser(greater(value, low), high);
}

static inline bool within(int32_t value, int32_t low, int32_t high)
{
    return value >= low && value <= high;
}

static inline int32_t magnitude(int32_t value)
{
    return value < 0 ? -value : value;
}

static inline point point_plus(point a, point b)
{
    return (point){a.x + b.x, a.y + b.y};
}

/* The length of a path along the axes. */
static inline int32_t point_distance(point a, point b)
{
    return magnitude(a.x - b.x) + magnitude(a.y - b.y);
}

static inline point point_fine(point pixels)
{
    return (point){pixels.x * FINE_PIXEL, pixels.y * FINE_PIXEL};
}

/* Rounds down, left of the screen too: gcc and clang both shift the sign in. */
static inline point point_pixels(point fine)
{
    return (point){fine.x >> FRACTION_BITS, fine.y >> FRACTION_BITS};
}

static inline box box_at(point at)
{
    return (box){at.x, at.y, at.x, at.y};
}

static inline box box_around(point center, point half)
{
    return (box){center.x - half.x, center.y - half.y, center.x + half.x, center.y + half.y};
}

static inline point box_center(box area)
{
    return (point){(area.left + area.right) / 2, (area.top + area.bottom) / 2};
}

static inline box box_grown(box area, point by)
{
    return (box){area.left - by.x, area.top - by.y, area.right + by.x, area.bottom + by.y};
}

static inline box box_union(box a, box b)
{
    return (box){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                 greater(a.bottom, b.bottom)};
}

static inline box box_intersection(box a, box b)
{
    return (box){greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                 lesser(a.bottom, b.bottom)};
}

/* Holds every sum of a point of one box and a point of the other. */
static inline box box_plus(box a, box b)
{
    return (box){a.left + b.left, a.top + b.top, a.right + b.right, a.bottom + b.bottom};
}

static inline bool box_overlaps(box a, box b)
{
    return a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right;
}

/* How far one box must move to clear the other. If they are apart, minus the gap. */
static inline int32_t box_depth(box a, box b)
{
    return lesser(lesser(a.right - b.left, b.right - a.left),
                  lesser(a.bottom - b.top, b.bottom - a.top));
}

#endif
