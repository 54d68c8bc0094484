/* Sine motion, which moves everything but the ship: a point, a heading and how the heading turns.
 */
#ifndef SHOOTER_ARC_H
#define SHOOTER_ARC_H

#include "geometry.h"

/* Angles run clockwise on the screen, and wrap around. */
enum {
    TURN = 1 << 16,
    EAST = 0,
    SOUTH = TURN / 4,
    WEST = TURN / 2,
    NORTH = 3 * TURN / 4,
    SIXTEENTH = TURN / 16,
};

enum {
    SINE_ONE = 1 << 12,
    STEP_PIXEL = FINE_PIXEL / SINE_ONE, /* so that a sine times a step is fine, with no rounding */
    COMPASS_POINTS = 64,
    COMPASS_POINT = TURN / COMPASS_POINTS,
};

typedef struct arc {
    point at;             /* fine */
    int32_t phase;        /* the heading */
    int32_t rate;         /* added to the phase after each step */
    int32_t acceleration; /* added to the rate */
    int32_t step;         /* its length, in 1/STEP_PIXEL of a pixel */
} arc;

/* Scaled by SINE_ONE, for any angle. */
int32_t sine(int32_t angle);

/* One step along a heading, fine. */
point stride(int32_t heading, int32_t step);

/* The arc after one more step. Phase and rate wrap around at 16 bits. */
arc arc_advanced(arc from);

/* The heading as seen in a mirror that swaps left and right. */
int32_t mirrored_heading(int32_t heading);

/* The point of the compass that is nearest to an offset's direction; 0 is east. */
int32_t compass_point(point offset);

#endif
