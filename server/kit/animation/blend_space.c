#include "animation/blend_space.h"

#include <math.h>
#include <string.h>

/* A point this far beyond a face, as a share of the height, is still inside. */
#define FACE_TOLERANCE 1e-9
/* Distances that differ by less than this share are a tie, whatever rounding made of them. */
#define TIE_TOLERANCE 1e-12
/* Below this, a weight is only the rounding of a float parameter. */
#define LEAST_WEIGHT 1e-6
/* A simplex is flat if a height is at most this share of its edges' lengths. */
#define FLAT_SHARE 1e-6

/* A cut has a point for each pair on opposite sides, so 4 points never become more than 4. */
enum {
    MAX_CUT_POINTS = RTK_MAX_CORNERS
};

/* What is left of a simplex after some cuts: the convex hull of these points. */
typedef struct section {
    double points[MAX_CUT_POINTS][RTK_MAX_DIMENSIONS];
    uint32_t count;
} section;

/* Coordinates beyond a space's dimensions are 0, so that these need not know how many there are. */
static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void subtract(double *difference, const double *a, const double *b)
{
    difference[0] = a[0] - b[0];
    difference[1] = a[1] - b[1];
    difference[2] = a[2] - b[2];
}

static double squared_distance(const double *a, const double *b)
{
    double difference[RTK_MAX_DIMENSIONS];
    subtract(difference, a, b);
    return dot(difference, difference);
}

static bool clearly_less(double a, double b)
{
    return a < b * (1 - TIE_TOLERANCE);
}

/* Makes the vector a unit at right angles to the given unit vectors. Returns the length that it had
 * at right angles to them, or 0 if that was next to nothing. */
static double orthonormalize(double *vector, double (*units)[RTK_MAX_DIMENSIONS], uint32_t count)
{
    double whole = sqrt(dot(vector, vector));
    for (uint32_t i = 0; i < count; i++) {
        double along = dot(vector, units[i]);
        for (int axis = 0; axis < RTK_MAX_DIMENSIONS; axis++)
            vector[axis] -= along * units[i][axis];
    }

    double length = sqrt(dot(vector, vector));
    if (!(length > FLAT_SHARE * whole))
        return 0;
    for (int axis = 0; axis < RTK_MAX_DIMENSIONS; axis++)
        vector[axis] /= length;
    return length;
}

/* The face's edges are taken first, so the edge to the opposite vertex is left as the normal. */
static bool prepare_face(rtk_simplex *simplex, uint32_t dimensions, uint32_t face)
{
    uint32_t corners = dimensions + 1;
    const double *base = simplex->vertices[(face + 1) % corners];
    double edges[RTK_MAX_DIMENSIONS][RTK_MAX_DIMENSIONS];

    for (uint32_t i = 0; i < dimensions; i++) {
        subtract(edges[i], simplex->vertices[(face + 2 + i) % corners], base);
        double height = orthonormalize(edges[i], edges, i);
        if (height == 0)
            return false;
        memcpy(simplex->normals[face], edges[i], sizeof edges[i]);
        simplex->inverse_heights[face] = 1 / height;
    }
    return true;
}

bool rtk_simplex_prepare(rtk_simplex *simplex, uint32_t dimensions)
{
    for (uint32_t face = 0; face <= dimensions; face++) {
        if (!prepare_face(simplex, dimensions, face))
            return false;
    }
    return true;
}

static double barycentric(const rtk_simplex *simplex, uint32_t corner, const double *point)
{
    double offset[RTK_MAX_DIMENSIONS];
    subtract(offset, point, simplex->vertices[corner]);
    return 1 + dot(offset, simplex->normals[corner]) * simplex->inverse_heights[corner];
}

static bool holds(const rtk_simplex *simplex, uint32_t corners, const double *point)
{
    for (uint32_t corner = 0; corner < corners; corner++) {
        if (barycentric(simplex, corner, point) < -FACE_TOLERANCE)
            return false;
    }
    return true;
}

static rtk_weights clamped_weights(const rtk_simplex *simplex, uint32_t corners,
                                   const double *point)
{
    rtk_weights result = {0};
    double weights[RTK_MAX_CORNERS];
    double sum = 0;

    for (uint32_t corner = 0; corner < corners; corner++) {
        double weight = barycentric(simplex, corner, point);
        if (weight < LEAST_WEIGHT)
            continue;
        result.children[result.count] = simplex->children[corner];
        weights[result.count++] = weight;
        sum += weight;
    }

    for (uint32_t i = 0; i < result.count; i++)
        result.weights[i] = (float)(weights[i] / sum);
    return result;
}

/* Of points equally near along the axis, the one nearest overall, and then the earliest. */
static const double *nearest_along(const section *rest, uint32_t axis, const double *point)
{
    const double *best = rest->points[0];
    for (uint32_t i = 1; i < rest->count; i++) {
        const double *other = rest->points[i];
        double gap = fabs(other[axis] - point[axis]);
        double best_gap = fabs(best[axis] - point[axis]);
        if (clearly_less(best_gap, gap))
            continue;
        if (clearly_less(gap, best_gap) ||
            clearly_less(squared_distance(other, point), squared_distance(best, point)))
            best = other;
    }
    return best;
}

static void add_crossing(section *result, const double *from, const double *to, uint32_t axis,
                         double value)
{
    double share = (value - from[axis]) / (to[axis] - from[axis]);
    double *crossing = result->points[result->count++];
    for (int i = 0; i < RTK_MAX_DIMENSIONS; i++)
        crossing[i] = from[i] + (to[i] - from[i]) * share;
    crossing[axis] = value;
}

static section cut(const section *rest, uint32_t axis, const double *point)
{
    section result = {.count = 0};
    double value = point[axis];

    for (uint32_t i = 0; i < rest->count; i++) {
        const double *from = rest->points[i];
        if (from[axis] == value)
            memcpy(result.points[result.count++], from, sizeof rest->points[i]);

        for (uint32_t k = i + 1; k < rest->count; k++) {
            const double *to = rest->points[k];
            if ((from[axis] < value && value < to[axis]) ||
                (to[axis] < value && value < from[axis]))
                add_crossing(&result, from, to, axis, value);
        }
    }

    if (result.count == 0)
        memcpy(result.points[result.count++], nearest_along(rest, axis, point),
               sizeof rest->points[0]);
    return result;
}

/* Once every parameter has had its cut, the points that remain are all the same. */
static section project(const rtk_simplex *simplex, uint32_t dimensions, const double *point)
{
    section rest = {.count = dimensions + 1};
    memcpy(rest.points, simplex->vertices, sizeof simplex->vertices);
    for (uint32_t axis = 0; axis < dimensions && rest.count > 1; axis++)
        rest = cut(&rest, axis, point);
    return rest;
}

static rtk_weights weights_outside(const rtk_blend_space *space, const double *point)
{
    const rtk_simplex *best = &space->simplices[0];
    section nearest = project(best, space->dimensions, point);

    for (uint32_t i = 1; i < space->simplex_count; i++) {
        section other = project(&space->simplices[i], space->dimensions, point);
        if (clearly_less(squared_distance(other.points[0], point),
                         squared_distance(nearest.points[0], point))) {
            best = &space->simplices[i];
            nearest = other;
        }
    }
    return clamped_weights(best, space->dimensions + 1, nearest.points[0]);
}

rtk_weights rtk_blend_space_weights(const rtk_blend_space *space, const float *point)
{
    double wide[RTK_MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < space->dimensions; axis++)
        wide[axis] = point[axis];

    uint32_t corners = space->dimensions + 1;
    for (uint32_t i = 0; i < space->simplex_count; i++) {
        if (holds(&space->simplices[i], corners, wide))
            return clamped_weights(&space->simplices[i], corners, wide);
    }
    return weights_outside(space, wide);
}
