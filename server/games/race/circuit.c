#include "circuit.h"

#include <retick/math.h>

#include <stdlib.h>

#define STATION_SPACING 2.0f
#define TIGHTEST_RADIUS 2.5f

static station survey(const center_line *line, int index)
{
    const line_point *here = &line->points[index];
    vec2 before = line->points[center_line_before(line, index)].position;
    vec2 after = line->points[center_line_after(line, index)].position;
    vec2 in = vec2_sub(here->position, before), out = vec2_sub(after, here->position);

    float turn = rtk_atan2f(vec2_cross(in, out), vec2_dot(in, out));
    return (station){
        .position = here->position,
        .tangent = vec2_unit(vec2_sub(after, before)),
        .curvature = 2 * turn / (vec2_length(in) + vec2_length(out)),
        .width = {here->width[RIGHT], here->width[LEFT]},
        .dirt = here->dirt,
    };
}

static bool build(circuit *track, const center_line *even, rtk_refusal *refusal)
{
    track->stations = calloc((size_t)even->count, sizeof(station));
    if (!track->stations)
        return rtk_refuse(refusal, "circuit: out of memory");
    track->count = even->count;
    track->length = (float)center_line_length(even);
    track->spacing = track->length / track->count;

    for (int i = 0; i < track->count; i++) {
        track->stations[i] = survey(even, i);
        if (!(fabsf(track->stations[i].curvature) <= 1 / TIGHTEST_RADIUS))
            return rtk_refuse(refusal,
                              "circuit:%u: the corner here is too tight for a car: its radius "
                              "must be at least %g m",
                              even->points[i].source_line, TIGHTEST_RADIUS);
    }
    circuit_place_barriers(track);
    return true;
}

bool circuit_read(circuit *track, const void *csv, size_t size, rtk_refusal *refusal)
{
    *track = (circuit){0};
    center_line given = {0}, even = {0};

    bool read = center_line_read(&given, csv, size, refusal);
    if (read && !center_line_resample(&given, STATION_SPACING, &even))
        read = rtk_refuse(refusal, "circuit: out of memory");
    read = read && build(track, &even, refusal);

    free(given.points);
    free(even.points);
    return read;
}

void circuit_free(circuit *track)
{
    free(track->stations);
}

int circuit_advance(const circuit *track, int from_station, float meters)
{
    float stations = rtk_clampf(meters, -track->length, track->length) / track->spacing;
    return circuit_wrap(track, from_station + (int)stations);
}

/* Goes one way for as long as that comes nearer to the point. */
static int walk(const circuit *track, vec2 point, int index)
{
    const station *stations = track->stations;
    vec2 away = vec2_sub(point, stations[index].position);
    int step = vec2_dot(away, stations[index].tangent) > 0 ? 1 : -1;

    for (float nearest = vec2_dot(away, away);;) {
        int next = circuit_wrap(track, index + step);
        float distance = vec2_distance_squared(point, stations[next].position);
        if (!(distance < nearest))
            return index;
        nearest = distance;
        index = next;
    }
}

place circuit_locate(const circuit *track, vec2 point, int from_station)
{
    int index = walk(track, point, from_station);
    const station *near = &track->stations[index];
    vec2 away = vec2_sub(point, near->position);
    float along = rtk_clampf(vec2_dot(away, near->tangent), -track->spacing, track->spacing);

    /* Following the bend between stations keeps the offset and the tangent free of steps. */
    float turn = near->curvature * along;
    float distance = index * track->spacing + along;
    return (place){
        .station = index,
        .distance = distance < 0 ? distance + track->length : distance,
        .offset = vec2_cross(near->tangent, away) - turn * along / 2,
        .tangent = vec2_unit(vec2_move(near->tangent, vec2_left(near->tangent), turn)),
    };
}

bool circuit_is_dirt(const circuit *track, place at)
{
    const station *near = &track->stations[at.station];
    return near->dirt || at.offset > near->width[LEFT] || -at.offset > near->width[RIGHT];
}

float station_keep_on_road(const station *at, float offset, float margin)
{
    float lowest = margin - at->width[RIGHT], highest = at->width[LEFT] - margin;
    return lowest < highest ? rtk_clampf(offset, lowest, highest) : (lowest + highest) / 2;
}
