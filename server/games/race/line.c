/* A line is an offset at each station, between two bounds. It is chosen for the least sum of its
 * curvature cubed: the square would leave sharper peaks, and the peak sets a bend's speed. An
 * interior-point method finds that. Each round takes one Gauss-Newton step, while a fading force
 * keeps the offsets off their bounds. */
#include "line.h"

#include <retick/math.h>

#include <stdlib.h>

#include "band.h"
#include "profile.h"

#define EDGE_MARGIN 1.0f /* from a car's center, so that its wheels stay on the road */
#define BARRIER_MARGIN 1.9f
#define MIDDLE_MARGIN 1.3f
#define FURTHEST_OFFSET 15.0f
#define LEAST_LEEWAY 0.25f /* to each side, so that a narrow road's wiggles can be evened out */

#define USUAL_CURVATURE 0.01     /* only scales the cost */
#define STRAIGHT_CURVATURE 0.001 /* added to each, so that a straight is stiff too */
#define FIRST_FORCE 5e-4
#define LEAST_PRESSURE 1e-9
#define FADING 0.25
#define MOST_OF_THE_WAY 0.98 /* to a bound, in one step */

enum {
    ROUNDS = 20
};

typedef struct node {
    double offset;
    double bound[SIDES];
    double force[SIDES]; /* with which each bound pushes */
} node;

typedef struct solver {
    circuit *track;
    node *nodes;
    band_row *rows;
} solver;

/* From one station's point on the line to the next's. */
typedef struct chord {
    vec2 direction;
    float length;
    float turn_by[2]; /* for each meter that its start, or its end, moves left */
} chord;

static double gap_to(const node *it, int side)
{
    return (it->bound[side] - it->offset) * side_sign(side);
}

static float room_on(const station *road, int side)
{
    float room = rtk_minf(road->width[side] - EDGE_MARGIN, road->barrier[side] - BARRIER_MARGIN);
    return rtk_minf(room, FURTHEST_OFFSET);
}

static node node_in(const station *road, enum line which)
{
    float left = room_on(road, LEFT), right = -room_on(road, RIGHT);
    float middle = (left + right) / 2;
    left = rtk_maxf(left, middle + LEAST_LEEWAY);
    right = rtk_minf(right, middle - LEAST_LEEWAY);

    if (which == LINE_LEFT)
        right = rtk_minf(middle + MIDDLE_MARGIN, left - 2 * LEAST_LEEWAY);
    if (which == LINE_RIGHT)
        left = rtk_maxf(middle - MIDDLE_MARGIN, right + 2 * LEAST_LEEWAY);
    return (node){
        .offset = (left + right) / 2,
        .bound = {[LEFT] = left, [RIGHT] = right},
        .force = {FIRST_FORCE, FIRST_FORCE},
    };
}

static chord chord_from(const solver *work, int index)
{
    int next = circuit_wrap(work->track, index + 1);
    const station *from = &work->track->stations[index], *to = &work->track->stations[next];
    vec2 from_left = vec2_left(from->tangent), to_left = vec2_left(to->tangent);

    /* The stations first, so that it stays precise far from the origin. */
    vec2 step = vec2_sub(to->position, from->position);
    step = vec2_move(step, to_left, (float)work->nodes[next].offset);
    step = vec2_move(step, from_left, -(float)work->nodes[index].offset);

    float length = rtk_maxf(vec2_length(step), 0.01f);
    vec2 along = vec2_scale(step, 1 / length);
    return (chord){
        along,
        length,
        {-vec2_cross(along, from_left) / length, vec2_cross(along, to_left) / length},
    };
}

/* Twice the tangent of half the angle, which for a small angle is the angle. */
static float turn_between(const chord *in, const chord *out)
{
    float straightness = rtk_maxf(1 + vec2_dot(in->direction, out->direction), 0.1f);
    return 2 * vec2_cross(in->direction, out->direction) / straightness;
}

/* Takes the station's length as fixed for this round. */
static void add_bend(solver *work, int index, const chord *in, const chord *out)
{
    int at[3] = {circuit_wrap(work->track, index - 1), index, circuit_wrap(work->track, index + 1)};
    double turn = turn_between(in, out), length = (in->length + out->length) / 2;
    double weight = (fabs(turn) / length + STRAIGHT_CURVATURE) / (USUAL_CURVATURE * length);
    double slope[3] = {-in->turn_by[0], (double)out->turn_by[0] - in->turn_by[1], out->turn_by[1]};

    for (int i = 0; i < 3; i++) {
        work->rows[at[i]].value -= weight * turn * slope[i];
        for (int j = 0; j <= i; j++)
            band_add(work->rows, work->track->count, at[i], at[j],
                     2 * weight * slope[i] * slope[j]);
    }
}

/* `pressure` is what each bound's force times its gap should come to. */
static void add_bounds(solver *work, int index, double pressure)
{
    const node *it = &work->nodes[index];
    for (int side = 0; side < SIDES; side++) {
        work->rows[index].value -= side_sign(side) * pressure / gap_to(it, side);
        band_add(work->rows, work->track->count, index, index, it->force[side] / gap_to(it, side));
    }
}

static void find_step(solver *work, double pressure)
{
    int count = work->track->count;
    for (int i = 0; i < count; i++)
        work->rows[i] = (band_row){0};

    chord in = chord_from(work, count - 1);
    for (int i = 0; i < count; i++) {
        chord out = chord_from(work, i);
        add_bend(work, i, &in, &out);
        add_bounds(work, i, pressure);
        in = out;
    }
    band_solve(work->rows, count);
}

/* The share of a change that leaves a positive value positive, if that is less than `share`. */
static double share_allowed(double share, double value, double change)
{
    return value * MOST_OF_THE_WAY + change * share < 0 ? -value * MOST_OF_THE_WAY / change : share;
}

static double force_change(const node *it, int side, double step, double pressure)
{
    return (pressure + it->force[side] * step * side_sign(side)) / gap_to(it, side) -
           it->force[side];
}

/* Returns the mean pressure that is left. */
static double take_step(solver *work, double pressure)
{
    int count = work->track->count;
    double move_share = 1, force_share = 1, sum = 0;
    for (int i = 0; i < count; i++) {
        const node *it = &work->nodes[i];
        double step = work->rows[i].value;
        for (int side = 0; side < SIDES; side++) {
            move_share = share_allowed(move_share, gap_to(it, side), -step * side_sign(side));
            force_share =
                share_allowed(force_share, it->force[side], force_change(it, side, step, pressure));
        }
    }

    for (int i = 0; i < count; i++) {
        node *it = &work->nodes[i];
        double step = work->rows[i].value;
        for (int side = 0; side < SIDES; side++)
            it->force[side] += force_share * force_change(it, side, step, pressure);
        it->offset += move_share * step;
        sum += it->force[LEFT] * gap_to(it, LEFT) + it->force[RIGHT] * gap_to(it, RIGHT);
    }
    return sum / (SIDES * count);
}

static void lay_waypoints(const solver *work, enum line which)
{
    circuit *track = work->track;
    chord in = chord_from(work, track->count - 1);
    for (int i = 0; i < track->count; i++) {
        chord out = chord_from(work, i);
        track->stations[i].lines[which] = (waypoint){
            .offset = (float)work->nodes[i].offset,
            .tangent = vec2_unit(vec2_move(in.direction, out.direction, 1)),
            .curvature = 2 * turn_between(&in, &out) / (in.length + out.length),
            .step = out.length,
        };
        in = out;
    }
    profile_plan(track, which);
}

static void plan_one(solver *work, enum line which)
{
    for (int i = 0; i < work->track->count; i++)
        work->nodes[i] = node_in(&work->track->stations[i], which);

    double pressure = FIRST_FORCE;
    for (int round = 0; round < ROUNDS; round++) {
        pressure = pressure * FADING > LEAST_PRESSURE ? pressure * FADING : LEAST_PRESSURE;
        find_step(work, pressure);
        pressure = take_step(work, pressure);
    }
    lay_waypoints(work, which);
}

bool line_plan(circuit *track)
{
    solver work = {
        .track = track,
        .nodes = calloc((size_t)track->count, sizeof(node)),
        .rows = calloc((size_t)track->count, sizeof(band_row)),
    };
    bool has_room = work.nodes && work.rows;
    for (enum line which = 0; has_room && which < LINES; which++)
        plan_one(&work, which);
    free(work.nodes);
    free(work.rows);
    return has_room;
}

waypoint line_waypoint(const station *at, float lane)
{
    const waypoint *from = &at->lines[LINE_RACING];
    if (lane == 0)
        return *from;

    const waypoint *to = &at->lines[lane > 0 ? LINE_LEFT : LINE_RIGHT];
    float share = fabsf(lane);
    return (waypoint){
        .offset = rtk_lerpf(from->offset, to->offset, share),
        .tangent = vec2_unit(vec2_move(from->tangent, vec2_sub(to->tangent, from->tangent), share)),
        .curvature = line_curvature(at, lane),
        .step = rtk_lerpf(from->step, to->step, share),
        .speed = rtk_lerpf(from->speed, to->speed, share),
        .braking = rtk_lerpf(from->braking, to->braking, share),
    };
}
