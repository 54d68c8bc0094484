#include "scenery.h"

#include "laps.h"

/* A segment takes the place of all the points that lie this near to it. */
#define TOLERANCE 0.15f

enum {
    MOST_STATIONS_IN_SEGMENT = 32,
    STATIONS_PER_HATCH = 3,
};

typedef struct drawing {
    const circuit *track;
    scenery_row *rows;
    uint32_t count;
} drawing;

typedef struct outline {
    enum scenery_kind kind;
    int side;
} outline;

static vec2 point_on(const drawing *sheet, outline line, int index)
{
    const station *at = &sheet->track->stations[circuit_wrap(sheet->track, index)];
    const float *offsets = line.kind == SCENERY_BARRIER ? at->barrier : at->width;
    return station_point(at, offsets[line.side] * side_sign(line.side));
}

static void add(drawing *sheet, enum scenery_kind kind, vec2 from, vec2 to)
{
    if (sheet->rows)
        sheet->rows[sheet->count] =
            (scenery_row){sheet->count, (uint8_t)kind, {from.x, from.y, 0, to.x, to.y, 0}};
    sheet->count++;
}

static bool is_straight(const drawing *sheet, outline line, int first, int last)
{
    vec2 from = point_on(sheet, line, first);
    vec2 direction = vec2_unit(vec2_sub(point_on(sheet, line, last), from));
    for (int i = first + 1; i < last; i++) {
        if (fabsf(vec2_cross(direction, vec2_sub(point_on(sheet, line, i), from))) > TOLERANCE)
            return false;
    }
    return true;
}

static void draw_outline(drawing *sheet, outline line)
{
    for (int first = 0, stations; first < sheet->track->count; first += stations) {
        stations = MOST_STATIONS_IN_SEGMENT;
        while (first + stations > sheet->track->count ||
               !is_straight(sheet, line, first, first + stations))
            stations /= 2;
        add(sheet, line.kind, point_on(sheet, line, first),
            point_on(sheet, line, first + stations));
    }
}

static void draw_across(drawing *sheet, enum scenery_kind kind, int index)
{
    add(sheet, kind, point_on(sheet, (outline){kind, RIGHT}, index),
        point_on(sheet, (outline){kind, LEFT}, index));
}

uint32_t scenery_draw(const circuit *track, scenery_row *rows)
{
    drawing sheet = {track, rows, 0};
    for (int side = 0; side < SIDES; side++) {
        draw_outline(&sheet, (outline){SCENERY_EDGE, side});
        draw_outline(&sheet, (outline){SCENERY_BARRIER, side});
    }
    for (int i = 0; i < track->count; i += STATIONS_PER_HATCH) {
        if (track->stations[i].dirt)
            draw_across(&sheet, SCENERY_DIRT, i);
    }
    for (int gate = 0; gate < GATES_PER_LAP; gate++)
        draw_across(&sheet, gate ? SCENERY_GATE : SCENERY_START,
                    gate * track->count / GATES_PER_LAP);
    return sheet.count;
}
