/* A circuit ready to race on: evenly spaced stations along its center line.
 *
 * A car's place is always found by walking from where it last was, never by searching the map. So
 * where the line crosses itself or runs beside itself, a car knows only its own stretch. */
#ifndef RACE_CIRCUIT_H
#define RACE_CIRCUIT_H

#include "center_line.h"

/* Things further apart than this along the line are on different stretches, and never touch. */
#define SAME_STRETCH 40.0f

/* The most that a barrier moves in or out for each meter along the line. */
#define STEEPEST_BARRIER 0.2f

enum line {
    LINE_RACING,
    LINE_LEFT,
    LINE_RIGHT,
    LINES,
};

/* Where a line of line.h passes a station. */
typedef struct waypoint {
    float offset;
    vec2 tangent;
    float curvature;
    float step;    /* meters to the next */
    float speed;   /* the most that is planned */
    float braking; /* m/s², from here to the next */
} waypoint;

typedef struct station {
    vec2 position;
    vec2 tangent;
    float curvature;      /* 1 / radius, positive to the left */
    float width[SIDES];   /* from the line to the road's edge */
    float barrier[SIDES]; /* from the line to the barrier */
    float planned_speed;  /* see route_plan() */
    bool dirt;
    int apex; /* the station at which the racing line is next done slowing down */
    waypoint lines[LINES];
} station;

typedef struct circuit {
    station *stations; /* the first is on the start line */
    int count;
    float spacing;
    float length;
} circuit;

typedef struct place {
    int32_t station; /* the nearest */
    float distance;  /* along the line: 0 to the circuit's length */
    float offset;    /* from the line, positive to the left */
    vec2 tangent;
} place;

/* Call circuit_free() whether or not it succeeds. */
bool circuit_read(circuit *track, const void *csv, size_t size, rtk_refusal *refusal);
void circuit_free(circuit *track);

/* Part of circuit_read(): puts the barriers as far out as the stretches nearby allow. */
void circuit_place_barriers(circuit *track);

place circuit_locate(const circuit *track, vec2 point, int from_station);
bool circuit_is_dirt(const circuit *track, place at);

/* The offset nearest to the wanted one that keeps a margin to the road's edges, or its middle. */
float station_keep_on_road(const station *at, float offset, float margin);

static inline vec2 station_point(const station *at, float offset)
{
    return vec2_move(at->position, vec2_left(at->tangent), offset);
}

static inline float side_sign(int side)
{
    return side == LEFT ? 1.0f : -1.0f;
}

/* Any index, taken around the lap. */
static inline int circuit_wrap(const circuit *track, int index)
{
    index %= track->count;
    return index < 0 ? index + track->count : index;
}

/* The station some meters after another, or before it. */
int circuit_advance(const circuit *track, int from_station, float meters);

#endif
