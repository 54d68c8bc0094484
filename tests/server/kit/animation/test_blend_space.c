#include <math.h>

#include <retick/random.h>

#include "slow_solver.h"
#include "test.h"

enum {
    MOST_CHILDREN = 16
};

static rtk_blend_space prepare(rtk_simplex *simplices, uint32_t count, uint32_t dimensions)
{
    for (uint32_t i = 0; i < count; i++)
        EXPECT(rtk_simplex_prepare(&simplices[i], dimensions), "simplex %u is flat", i);
    return (rtk_blend_space){dimensions, simplices, count};
}

static void expect_weights(const rtk_blend_space *space, const float *point, const double *expected)
{
    double weights[MOST_CHILDREN] = {0};
    rtk_weights found = rtk_blend_space_weights(space, point);
    for (uint32_t i = 0; i < found.count; i++) {
        EXPECT(found.weights[i] > 0, "a child without weight contributes");
        weights[found.children[i]] = found.weights[i];
    }

    for (int child = 0; child < MOST_CHILDREN; child++)
        EXPECT(fabs(weights[child] - expected[child]) < 1e-5, "at %g %g %g, child %d: %g, not %g",
               point[0], point[1], point[2], child, weights[child], expected[child]);
}

#define AT(...) ((const float[RTK_MAX_DIMENSIONS]){__VA_ARGS__})
#define WEIGHTS(...) ((const double[MOST_CHILDREN]){__VA_ARGS__})

static const rtk_simplex unit_triangle = {{0, 1, 2}, .vertices = {{0, 0}, {1, 0}, {0, 1}}};

TEST(a_point_inside_gets_its_barycentric_weights)
{
    rtk_simplex triangle = unit_triangle;
    rtk_blend_space space = prepare(&triangle, 1, 2);
    expect_weights(&space, AT(0.25f, 0.5f), WEIGHTS(0.25, 0.25, 0.5));
    expect_weights(&space, AT(1, 0), WEIGHTS(0, 1, 0));
}

TEST(outside_the_hull_earlier_parameters_are_honored_first)
{
    rtk_simplex triangle = unit_triangle;
    rtk_blend_space space = prepare(&triangle, 1, 2);
    expect_weights(&space, AT(0.5f, 2), WEIGHTS(0, 0.5, 0.5));
    expect_weights(&space, AT(2, 0.5f), WEIGHTS(0, 1, 0));
}

TEST(an_empty_cut_takes_one_vertex)
{
    rtk_simplex triangle = unit_triangle;
    rtk_blend_space space = prepare(&triangle, 1, 2);
    expect_weights(&space, AT(-1, 0.9f), WEIGHTS(0, 0, 1));
    expect_weights(&space, AT(-1, 0.5f), WEIGHTS(1, 0, 0));
}

TEST(the_earlier_simplex_wins_an_overlap_and_a_tie)
{
    rtk_simplex segments[] = {
        {{0, 1}, .vertices = {{3}, {5}}},
        {{2, 3}, .vertices = {{0}, {1}}},
        {{4, 5}, .vertices = {{4}, {8}}},
    };
    rtk_blend_space space = prepare(segments, 3, 1);
    expect_weights(&space, AT(4.5f), WEIGHTS(0.25, 0.75));
    expect_weights(&space, AT(2), WEIGHTS(1));
    expect_weights(&space, AT(1.9f), WEIGHTS(0, 0, 0, 1));
}

TEST(flat_simplices_are_told_from_thin_ones)
{
    rtk_simplex point = {.vertices = {{2}, {2}}};
    rtk_simplex line = {.vertices = {{0, 0}, {0.1f, 0.3f}, {0.3f, 0.9f}}};
    rtk_simplex plane = {.vertices = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {1, 1, -1}}};
    rtk_simplex thin = {.vertices = {{0, 0}, {1000, 0}, {0, 0.01}}};
    ck_assert(!rtk_simplex_prepare(&point, 1));
    ck_assert(!rtk_simplex_prepare(&line, 2));
    ck_assert(!rtk_simplex_prepare(&plane, 3));
    ck_assert(rtk_simplex_prepare(&thin, 2));
}

/* Whole numbers make ties, and points on faces, common. */
static float random_coordinate(rtk_random *random, float reach, bool whole)
{
    float value = rtk_random_between(random, -reach, reach);
    return whole ? floorf(value) : value;
}

static rtk_simplex random_simplex(rtk_random *random, uint32_t number, uint32_t dimensions,
                                  bool whole)
{
    rtk_simplex simplex = {0};
    do {
        for (uint32_t corner = 0; corner <= dimensions; corner++) {
            simplex.children[corner] = number * RTK_MAX_CORNERS + corner;
            for (uint32_t axis = 0; axis < dimensions; axis++)
                simplex.vertices[corner][axis] = random_coordinate(random, 3, whole);
        }
    } while (!rtk_simplex_prepare(&simplex, dimensions));
    return simplex;
}

TEST(weights_agree_with_the_slow_solver_in_random_spaces)
{
    rtk_random random = rtk_random_seed(5, 0);
    for (uint32_t trial = 0; trial < 600; trial++) {
        uint32_t dimensions = 1 + trial % 3;
        bool whole = trial % 2;
        rtk_simplex simplices[4];
        for (uint32_t i = 0; i < COUNT(simplices); i++)
            simplices[i] = random_simplex(&random, i, dimensions, whole);
        rtk_blend_space space = {dimensions, simplices, COUNT(simplices)};

        for (int probe = 0; probe < 30; probe++) {
            float point[RTK_MAX_DIMENSIONS] = {0};
            for (uint32_t axis = 0; axis < dimensions; axis++)
                point[axis] = random_coordinate(&random, probe % 2 ? 1.5f : 5, whole);

            double expected[MOST_CHILDREN] = {0};
            slow_weights(&space, point, expected);
            expect_weights(&space, point, expected);
        }
    }
}
