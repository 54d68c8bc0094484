#include "slow_solver.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 1e-9

typedef double matrix[RTK_MAX_CORNERS][RTK_MAX_CORNERS];

static double determinant(matrix m, int size)
{
    if (size == 1)
        return m[0][0];

    double sum = 0;
    for (int skipped = 0; skipped < size; skipped++) {
        matrix minor = {{0}};
        for (int row = 1; row < size; row++) {
            for (int column = 0; column < size - 1; column++)
                minor[row - 1][column] = m[row][column + (column >= skipped)];
        }
        sum += (skipped % 2 ? -1 : 1) * m[0][skipped] * determinant(minor, size - 1);
    }
    return sum;
}

/* Weights on the chosen corners that sum to 1 and give the point's first coordinates: one fewer of
 * those than there are corners. By Cramer's rule; false if there is no single answer. */
static bool solve(const rtk_simplex *simplex, unsigned chosen, const double *point, double *weights)
{
    int corners[RTK_MAX_CORNERS];
    int size = 0;
    for (int corner = 0; corner < RTK_MAX_CORNERS; corner++) {
        weights[corner] = 0;
        if (chosen >> corner & 1)
            corners[size++] = corner;
    }

    matrix m = {{0}};
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++)
            m[row][column] = row ? simplex->vertices[corners[column]][row - 1] : 1;
    }
    double whole = determinant(m, size);
    if (fabs(whole) < TOLERANCE)
        return false;

    for (int column = 0; column < size; column++) {
        matrix replaced;
        memcpy(replaced, m, sizeof m);
        for (int row = 0; row < size; row++)
            replaced[row][column] = row ? point[row - 1] : 1;
        weights[corners[column]] = determinant(replaced, size) / whole;
    }
    return true;
}

static bool none_negative(const double *weights)
{
    return fmin(fmin(weights[0], weights[1]), fmin(weights[2], weights[3])) >= -TOLERANCE;
}

static double coordinate(const rtk_simplex *simplex, const double *weights, int axis)
{
    double sum = 0;
    for (int corner = 0; corner < RTK_MAX_CORNERS; corner++)
        sum += weights[corner] * simplex->vertices[corner][axis];
    return sum;
}

static double miss(const rtk_simplex *simplex, const double *weights, const double *point)
{
    double sum = 0;
    for (int axis = 0; axis < RTK_MAX_DIMENSIONS; axis++)
        sum += pow(coordinate(simplex, weights, axis) - point[axis], 2);
    return sum;
}

/* Goes through the corners of the simplex's part that agrees with the point before `axis`. True if
 * the point lies beyond them all along that axis; `best` is then the nearest. */
static bool falls_short(const rtk_simplex *simplex, int dimensions, int axis, const double *point,
                        double *best)
{
    double least = INFINITY, most = -INFINITY, best_gap = INFINITY;
    for (unsigned chosen = 1; chosen < 2u << dimensions; chosen++) {
        double weights[RTK_MAX_CORNERS];
        if (__builtin_popcount(chosen) != axis + 1 || !solve(simplex, chosen, point, weights) ||
            !none_negative(weights))
            continue;

        double offset = coordinate(simplex, weights, axis) - point[axis];
        least = fmin(least, offset);
        most = fmax(most, offset);
        bool tied = fabs(fabs(offset) - best_gap) < TOLERANCE;
        if (tied ? miss(simplex, weights, point) < miss(simplex, best, point) - TOLERANCE
                 : fabs(offset) < best_gap) {
            best_gap = fabs(offset);
            memcpy(best, weights, sizeof weights);
        }
    }
    return least > TOLERANCE || most < -TOLERANCE;
}

void slow_weights(const rtk_blend_space *space, const float *point, double *weights)
{
    int dimensions = (int)space->dimensions;
    double wide[RTK_MAX_DIMENSIONS] = {0};
    for (int axis = 0; axis < dimensions; axis++)
        wide[axis] = point[axis];

    const rtk_simplex *winner = space->simplices;
    double winning[RTK_MAX_CORNERS] = {0};
    double least_miss = INFINITY;
    for (uint32_t i = 0; i < space->simplex_count; i++) {
        const rtk_simplex *simplex = &space->simplices[i];
        double own[RTK_MAX_CORNERS] = {0};
        int axis = 0;
        while (axis < dimensions && !falls_short(simplex, dimensions, axis, wide, own))
            axis++;
        if (axis == dimensions)
            solve(simplex, (2u << dimensions) - 1, wide, own);

        if (miss(simplex, own, wide) < least_miss - 1e-13) {
            least_miss = miss(simplex, own, wide);
            winner = simplex;
            memcpy(winning, own, sizeof own);
        }
    }

    for (int corner = 0; corner <= dimensions; corner++)
        weights[winner->children[corner]] += winning[corner];
}
