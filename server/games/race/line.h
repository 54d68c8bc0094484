/* Finds the lines that drivers race on, from nothing but the circuit's shape.
 *
 * The racing line has the whole road. Each of the other two keeps to its half, so that two cars can
 * take a bend side by side. */
#ifndef RACE_LINE_H
#define RACE_LINE_H

#include "circuit.h"

/* Fills in every station's waypoints. False if out of memory. */
bool line_plan(circuit *track);

/* A station's waypoint in a lane: 0 is the racing line, 1 the left half, -1 the right half, and
 * anything between is a blend. */
waypoint line_waypoint(const station *at, float lane);

/* The same for its curvature alone. */
static inline float line_curvature(const station *at, float lane)
{
    float racing = at->lines[LINE_RACING].curvature;
    return racing + (at->lines[lane > 0 ? LINE_LEFT : LINE_RIGHT].curvature - racing) * fabsf(lane);
}

#endif
