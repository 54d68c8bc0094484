#include "center_line.h"

#include <retick/math.h>

#include <stdlib.h>

#include "parse/table.h"

#define ORIGIN_GRID 10000.0
#define LEAST_CHORD 1.0f
#define NARROWEST_ROAD 2.5
#define WIDEST_SIDE 100.0
#define SHARPEST_TURN_COSINE (-0.985f) /* 170 degrees */

/* The step from the last point to the first is a gap when it is longer than both of these. */
#define GAP_METERS 50.0f
#define GAP_CHORDS 3.0f

enum {
    MOST_POINTS = (int)(LONGEST_CIRCUIT / LEAST_CHORD) + 1
};

enum column {
    X,
    Y,
    RIGHT_WIDTH,
    LEFT_WIDTH,
    NUMBER_COLUMNS,
};

static const char *const HEADINGS[NUMBER_COLUMNS] = {"x_m", "y_m", "w_tr_right_m", "w_tr_left_m"};

typedef struct reader {
    rtk_table *table;
    int columns[NUMBER_COLUMNS];
    int surface_column;
    double origin[2];
    double length;
    center_line *line;
} reader;

static bool find_columns(reader *in)
{
    if (!rtk_table_find_header(in->table, HEADINGS[X]))
        return false;

    for (int i = 0; i < NUMBER_COLUMNS; i++) {
        in->columns[i] = rtk_table_column(in->table, HEADINGS[i]);
        if (in->columns[i] == RTK_NO_COLUMN)
            return rtk_table_fail(in->table, RTK_NO_COLUMN, "the header has no column %s",
                                  HEADINGS[i]);
    }
    in->surface_column = rtk_table_column(in->table, "surface");
    return true;
}

static bool read_numbers(reader *in, double values[NUMBER_COLUMNS])
{
    for (int i = 0; i < NUMBER_COLUMNS; i++) {
        if (!rtk_table_double(in->table, in->columns[i], &values[i]))
            return false;
        if (i >= RIGHT_WIDTH && (values[i] < 0 || values[i] > WIDEST_SIDE))
            return rtk_table_fail(in->table, in->columns[i],
                                  "%s is %s, but must be between 0 and %g", HEADINGS[i],
                                  rtk_table_cell(in->table, in->columns[i]), WIDEST_SIDE);
    }
    if (values[RIGHT_WIDTH] + values[LEFT_WIDTH] < NARROWEST_ROAD)
        return rtk_table_fail(in->table, RTK_NO_COLUMN, "the road is %g m wide, but a car needs %g",
                              values[RIGHT_WIDTH] + values[LEFT_WIDTH], NARROWEST_ROAD);
    return true;
}

static bool read_surface(reader *in, bool *dirt)
{
    const char *surface = rtk_table_cell(in->table, in->surface_column);
    *dirt = rtk_same_name(surface, "dirt");
    if (*dirt || !*surface || rtk_same_name(surface, "paved"))
        return true;
    return rtk_table_fail(in->table, in->surface_column,
                          "surface is \"%.40s\", but must be paved or dirt", surface);
}

static bool fail_too_long(reader *in)
{
    return rtk_table_fail(in->table, RTK_NO_COLUMN,
                          "this point makes the circuit longer than the limit of %g m; are x_m and "
                          "y_m in meters?",
                          LONGEST_CIRCUIT);
}

static bool read_point(reader *in)
{
    center_line *line = in->line;
    double values[NUMBER_COLUMNS];
    line_point point = {.source_line = (uint32_t)rtk_table_line(in->table)};
    if (!read_numbers(in, values) || !read_surface(in, &point.dirt))
        return false;

    for (int axis = X; axis <= Y; axis++) {
        if (line->count == 0)
            in->origin[axis] = floor(values[axis] / ORIGIN_GRID + 0.5) * ORIGIN_GRID;
        values[axis] -= in->origin[axis];
        if (fabs(values[axis]) > LONGEST_CIRCUIT)
            return fail_too_long(in);
    }
    point.position = (vec2){(float)values[X], (float)values[Y]};
    point.width[RIGHT] = (float)values[RIGHT_WIDTH];
    point.width[LEFT] = (float)values[LEFT_WIDTH];

    if (line->count > 0) {
        float chord = vec2_length(vec2_sub(point.position, line->points[line->count - 1].position));
        if (chord < LEAST_CHORD)
            return true;
        in->length += chord;
    }
    if (in->length > LONGEST_CIRCUIT)
        return fail_too_long(in);
    line->points[line->count++] = point;
    return true;
}

static bool read_points(center_line *line, rtk_table *table, rtk_refusal *refusal)
{
    reader in = {.table = table, .line = line};
    bool going = find_columns(&in);
    while (going)
        going = rtk_table_next(table) && read_point(&in);
    return !rtk_table_error(table) || rtk_refuse(refusal, "%s", rtk_table_error(table));
}

static vec2 step_to_next(const center_line *line, int index)
{
    return vec2_sub(line->points[center_line_after(line, index)].position,
                    line->points[index].position);
}

float center_line_chord(const center_line *line, int index)
{
    return vec2_length(step_to_next(line, index));
}

double center_line_length(const center_line *line)
{
    double length = 0;
    for (int i = 0; i < line->count; i++)
        length += center_line_chord(line, i);
    return length;
}

/* A file that was cut short must not pass for a circuit with a new straight. */
static bool check_closed(const center_line *line, rtk_refusal *refusal)
{
    int last = line->count - 1;
    float longest = 0, gap = center_line_chord(line, last);
    for (int i = 0; i < last; i++)
        longest = rtk_maxf(longest, center_line_chord(line, i));

    if (gap <= GAP_METERS || gap <= GAP_CHORDS * longest)
        return true;
    return rtk_refuse(refusal,
                      "circuit:%u: the line is not closed: it ends %.0f m from its start; if that "
                      "is a straight, repeat the first point at the end",
                      line->points[last].source_line, gap);
}

static bool check_shape(const center_line *line, rtk_refusal *refusal)
{
    if (line->count < 3)
        return rtk_refuse(refusal,
                          "circuit: at least 3 points a meter or more apart are needed, but there "
                          "are %d",
                          line->count);

    double length = center_line_length(line);
    if (length < SHORTEST_CIRCUIT || length > LONGEST_CIRCUIT)
        return rtk_refuse(refusal, "circuit: the lap is %.0f m long, but must be from %g to %g m",
                          length, SHORTEST_CIRCUIT, LONGEST_CIRCUIT);

    for (int i = 0; i < line->count; i++) {
        int corner = center_line_after(line, i);
        vec2 in = vec2_unit(step_to_next(line, i)), out = vec2_unit(step_to_next(line, corner));
        if (vec2_dot(in, out) < SHARPEST_TURN_COSINE)
            return rtk_refuse(refusal,
                              "circuit:%u: the line turns back on itself; is this point mistyped "
                              "or out of order?",
                              line->points[corner].source_line);
    }
    return true;
}

static bool close_loop(center_line *line, rtk_refusal *refusal)
{
    if (line->count >= 3 && !check_closed(line, refusal))
        return false;
    while (line->count > 1 && center_line_chord(line, line->count - 1) < LEAST_CHORD)
        line->count--;
    return check_shape(line, refusal);
}

bool center_line_read(center_line *line, const void *csv, size_t size, rtk_refusal *refusal)
{
    *line = (center_line){.points = malloc(MOST_POINTS * sizeof(line_point))};
    rtk_table *table = rtk_table_from_bytes(csv, size, "circuit");

    bool read = line->points && table
                    ? read_points(line, table, refusal) && close_loop(line, refusal)
                    : rtk_refuse(refusal, "circuit: out of memory");
    rtk_table_close(table);
    return read;
}
