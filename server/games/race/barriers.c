/* Decides how much dirt lies between the road and its barriers. */
#include "circuit.h"

#include <retick/math.h>

#define RUN_OFF 8.0f
#define LEAST_RUN_OFF 2.0f /* all that is left on a bridge */
#define BARRIER_THICKNESS 1.0f

/* Past the center of a bend, a point has no one place along the line. */
#define SHARE_OF_RADIUS 0.85f

/* The radius of the largest circle that touches the line at a station, on one side, and has no
 * other station inside. Its center is halfway to the nearest other stretch. */
static float room_beside(const circuit *track, int index, int side, float enough)
{
    const station *here = &track->stations[index];
    vec2 outward = vec2_scale(vec2_left(here->tangent), side_sign(side));
    float room = enough;

    for (int step = 2; step < track->count - 1; step++) {
        vec2 there = track->stations[circuit_wrap(track, index + step)].position;
        vec2 away = vec2_sub(there, here->position);
        float squared = vec2_dot(away, away), across = vec2_dot(away, outward);
        if (squared < 2 * room * across)
            room = squared / (2 * across);

        /* The line needs this many stations to get back to the circle. */
        float outside = vec2_length(vec2_move(away, outward, -room)) - room;
        step += rtk_to_int(outside / track->spacing);
    }
    return room;
}

static float barrier_at(const circuit *track, int index, int side)
{
    const station *here = &track->stations[index];
    float width = here->width[side];
    float room = room_beside(track, index, side, width + RUN_OFF + BARRIER_THICKNESS);
    float barrier = rtk_maxf(room - BARRIER_THICKNESS, width + LEAST_RUN_OFF);

    float inward_bend = here->curvature * side_sign(side);
    return inward_bend * barrier > SHARE_OF_RADIUS ? SHARE_OF_RADIUS / inward_bend : barrier;
}

/* Twice round the lap, so that a narrow place tapers across the start line too. */
static void taper(circuit *track, int side, int direction)
{
    float widest = INFINITY;
    for (int i = 0; i < 2 * track->count; i++) {
        station *here = &track->stations[circuit_wrap(track, i * direction)];
        here->barrier[side] = rtk_minf(here->barrier[side], widest);
        here->width[side] = rtk_minf(here->width[side], here->barrier[side]);
        widest = here->barrier[side] + STEEPEST_BARRIER * track->spacing;
    }
}

void circuit_place_barriers(circuit *track)
{
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i < track->count; i++)
            track->stations[i].barrier[side] = barrier_at(track, i, side);
        taper(track, side, 1);
        taper(track, side, -1);
    }
}
