/* A circuit as its CSV file gives it: a closed line of points with the road's width at each. */
#ifndef RACE_CENTER_LINE_H
#define RACE_CENTER_LINE_H

#include "bytes/envelope.h"
#include "plane.h"

#define SHORTEST_CIRCUIT 200.0f
#define LONGEST_CIRCUIT 50000.0f

enum side {
    RIGHT,
    LEFT,
    SIDES,
};

typedef struct line_point {
    vec2 position;
    float width[SIDES];
    bool dirt;
    uint32_t source_line;
} line_point;

typedef struct center_line {
    line_point *points; /* the caller frees them */
    int count;
} center_line;

/* Leaves at least three points, a meter or more apart. So that floats stay precise, positions are
 * measured from the multiple of 10 km that is nearest to the first point. */
bool center_line_read(center_line *line, const void *csv, size_t size, rtk_refusal *refusal);

/* The neighbors of a point, around the lap. */
static inline int center_line_after(const center_line *line, int index)
{
    return index + 1 < line->count ? index + 1 : 0;
}

static inline int center_line_before(const center_line *line, int index)
{
    return index > 0 ? index - 1 : line->count - 1;
}

/* The distance from a point to the next. */
float center_line_chord(const center_line *line, int index);
double center_line_length(const center_line *line);

/* Rounds the corners and spreads points evenly along the result, about `spacing` apart. */
bool center_line_resample(const center_line *line, float spacing, center_line *even);

#endif
