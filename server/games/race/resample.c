/* Turns a line of points at any distance into a smooth one of evenly spaced points. */
#include "center_line.h"

#include <retick/math.h>

#include <stdlib.h>

/* Each corner becomes a parabola that starts at most this far before it. Unlike a spline through
 * the points, that leaves a straight of two points straight. */
#define LONGEST_CUT 40.0f
#define PIECES_PER_METER_OF_CUT 2.0f

enum {
    SMOOTHING_PASSES = 2
};

static line_point between(const line_point *from, const line_point *to, float share)
{
    line_point point = share < 0.5f ? *from : *to;
    point.position = vec2_move(from->position, vec2_sub(to->position, from->position), share);
    for (int side = 0; side < SIDES; side++)
        point.width[side] = rtk_lerpf(from->width[side], to->width[side], share);
    return point;
}

static void round_corner(const center_line *line, int index, center_line *rounded)
{
    int before = center_line_before(line, index), after = center_line_after(line, index);
    float chord_in = center_line_chord(line, before), chord_out = center_line_chord(line, index);
    float cut = rtk_minf(rtk_minf(chord_in, chord_out) / 2, LONGEST_CUT);

    const line_point *corner = &line->points[index];
    line_point entry = between(corner, &line->points[before], cut / chord_in);
    line_point exit = between(corner, &line->points[after], cut / chord_out);

    int pieces = 1 + rtk_to_int(cut * PIECES_PER_METER_OF_CUT);
    for (int i = 0; i <= pieces; i++) {
        float share = (float)i / pieces;
        line_point early = between(&entry, corner, share), late = between(corner, &exit, share);
        line_point point = between(&early, &late, share);

        /* A row's surface lasts until the next row. */
        point.dirt = share < 0.5f ? line->points[before].dirt : corner->dirt;
        point.source_line = corner->source_line;
        rounded->points[rounded->count++] = point;
    }
}

/* Fills `even`, starting `start` meters along the line. */
static void spread(const center_line *line, double start, double step, center_line *even)
{
    int from = 0;
    double along = start;
    for (int i = 0; i < even->count; i++) {
        while (along >= center_line_chord(line, from)) {
            along -= center_line_chord(line, from);
            from = center_line_after(line, from);
        }
        even->points[i] = between(&line->points[from], &line->points[center_line_after(line, from)],
                                  (float)along / center_line_chord(line, from));
        along += step;
    }
}

/* Evens out the noise of a survey, which would read as sharp bends. */
static void smooth(center_line *line)
{
    vec2 first = line->points[0].position, before = line->points[line->count - 1].position;
    for (int i = 0; i < line->count; i++) {
        vec2 here = line->points[i].position;
        vec2 after = i + 1 < line->count ? line->points[i + 1].position : first;
        vec2 bend = vec2_sub(vec2_sub(after, here), vec2_sub(here, before));
        line->points[i].position = vec2_move(here, bend, 0.25f);
        before = here;
    }
}

bool center_line_resample(const center_line *line, float spacing, center_line *even)
{
    size_t room = (size_t)(center_line_length(line) * PIECES_PER_METER_OF_CUT) + 2 * line->count;
    center_line rounded = {.points = malloc(room * sizeof(line_point))};
    if (!rounded.points)
        return false;

    round_corner(line, 0, &rounded);
    double to_first_point =
        (center_line_length(&rounded) - center_line_chord(&rounded, rounded.count - 1)) / 2;
    for (int i = 1; i < line->count; i++)
        round_corner(line, i, &rounded);

    double length = center_line_length(&rounded);
    even->count = 1 + (int)(length / spacing);
    even->points = calloc((size_t)even->count, sizeof(line_point));
    if (even->points) {
        spread(&rounded, to_first_point, length / even->count, even);
        for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
            smooth(even);
    }
    free(rounded.points);
    return even->points != NULL;
}
