/* Points and directions in the plane. Angles grow counterclockwise, so left is positive. */
#ifndef RACE_PLANE_H
#define RACE_PLANE_H

#include <math.h>

typedef struct vec2 {
    float x, y;
} vec2;

static inline vec2 vec2_sub(vec2 a, vec2 b)
{
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline vec2 vec2_scale(vec2 a, float factor)
{
    return (vec2){a.x * factor, a.y * factor};
}

/* from + direction * amount */
static inline vec2 vec2_move(vec2 from, vec2 direction, float amount)
{
    return (vec2){from.x + direction.x * amount, from.y + direction.y * amount};
}

static inline vec2 vec2_left(vec2 a)
{
    return (vec2){-a.y, a.x};
}

static inline float vec2_dot(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if b points to the left of a. */
static inline float vec2_cross(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float vec2_length(vec2 a)
{
    return sqrtf(vec2_dot(a, a));
}

static inline float vec2_distance_squared(vec2 a, vec2 b)
{
    vec2 between = vec2_sub(a, b);
    return vec2_dot(between, between);
}

/* The zero vector gives the x axis. */
static inline vec2 vec2_unit(vec2 a)
{
    float length = vec2_length(a);
    return length > 0 ? (vec2){a.x / length, a.y / length} : (vec2){1, 0};
}

#endif
