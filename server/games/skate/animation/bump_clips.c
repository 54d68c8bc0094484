/* The bump reaction. Its poses have no front, so that they serve either stance as they are. */
#include <stdio.h>

#include "animation/clips.h"

#define SHORTEST_BUMP 0.4f
#define SECONDS_PER_STRENGTH 0.2f

#define SQUARE_STANCE ON_DECK(0.055f, 0.21f, -80), ON_DECK(0.055f, -0.21f, -100)

static const skate_key_pose braced_high = {
    .pelvis = {0.07f, 0.88f, 0},
    .hips = {-90, 10, 0},
    .back = {0, 8, 0},
    .head = {0, 8, 0},
    .feet = {SQUARE_STANCE},
    .arms = {{14, 22, 28}, {14, 22, 28}},
};

static const skate_key_pose braced_low = {
    .pelvis = {0.18f, 0.60f, 0},
    .hips = {-90, 32, 0},
    .back = {0, 20, 0},
    .head = {0, -12, 0},
    .feet = {SQUARE_STANCE},
    .arms = {{42, 24, 25}, {42, 24, 25}},
};

/* Thrown quickly, and slow to come back. */
#define THROWN(key_pose)                                                              \
    KEYS({0, &(key_pose), .lean_share = 0.4f}, {0.22f, &(key_pose), .lean_share = 1}, \
         {0.55f, &(key_pose), .lean_share = 0.6f}, {1, &(key_pose), .lean_share = 0})

/* One for each end of `crouch`. */
static const struct {
    const char *name;
    skate_motion motion;
} layers[2] = {
    {"high", {THROWN(braced_high), .recoils = true}},
    {"low", {THROWN(braced_low), .recoils = true}},
};

/* A 3 by 3 grid, then its cells' centers. Each is named for where the blow sends the board. */
static const struct {
    const char *name;
    float x, y;
} points[SKATE_BUMP_LAYER_POINTS] = {
    {"back_toes", -1, -1},
    {"back", 0, -1},
    {"back_heels", 1, -1},
    {"toes", -1, 0},
    {"level", 0, 0},
    {"heels", 1, 0},
    {"ahead_toes", -1, 1},
    {"ahead", 0, 1},
    {"ahead_heels", 1, 1},
    {"half_back_toes", -0.5f, -0.5f},
    {"half_back_heels", 0.5f, -0.5f},
    {"half_ahead_toes", -0.5f, 0.5f},
    {"half_ahead_heels", 0.5f, 0.5f},
};

/* Four around each cell's center, their corners in ascending order. */
static const uint32_t triangles[][3] = {
    {0, 1, 9},  {0, 3, 9},  {1, 4, 9},  {3, 4, 9},  {1, 2, 10}, {1, 4, 10}, {2, 5, 10}, {4, 5, 10},
    {3, 4, 11}, {3, 6, 11}, {4, 7, 11}, {6, 7, 11}, {4, 5, 12}, {4, 7, 12}, {5, 8, 12}, {7, 8, 12},
};

static const rtk_name parameters[] = {"crouch", "bump_x", "bump_y"};

static void add_clip(skate_bump_space *space, int layer, int point)
{
    int child = layer * SKATE_BUMP_LAYER_POINTS + point;
    char *name = space->names[child];
    snprintf(name, sizeof space->names[0], "bump_%s_%s", layers[layer].name, points[point].name);

    /* The board is knocked one way, and the body is left behind. */
    rtk_vec3 lean = {-points[point].x, 0, -points[point].y};
    float length = SHORTEST_BUMP + SECONDS_PER_STRENGTH * rtk_length(lean);
    space->sketches[child] = (skate_sketch){name, &layers[layer].motion, length, lean};
    space->children[child] =
        (rtk_child_source){name, {(float)layer, points[point].x, points[point].y}};
}

/* With its corners listed in ascending order, every four in a row of a prism's six are one of its
 * three tetrahedra. Neighbors then cut the wall between them along the same diagonal. */
static void cut_prism(const uint32_t *triangle, rtk_simplex_source *tetrahedra)
{
    for (int first = 0; first < 3; first++) {
        for (int corner = 0; corner < RTK_MAX_CORNERS; corner++) {
            int of_six = first + corner;
            tetrahedra[first].children[corner] =
                triangle[of_six % 3] + (uint32_t)(of_six / 3) * SKATE_BUMP_LAYER_POINTS;
        }
    }
}

void skate_bump_space_lay_out(skate_bump_space *space)
{
    for (int layer = 0; layer < 2; layer++) {
        for (int point = 0; point < SKATE_BUMP_LAYER_POINTS; point++)
            add_clip(space, layer, point);
    }
    for (int prism = 0; prism < SKATE_BUMP_TETRAHEDRA / 3; prism++)
        cut_prism(triangles[prism], &space->simplices[3 * prism]);

    space->tree = (rtk_tree_source){.name = "bump",
                                    .type = "space",
                                    .parameters = parameters,
                                    .parameter_count = RTK_MAX_DIMENSIONS,
                                    .children = space->children,
                                    .child_count = SKATE_BUMP_CLIPS,
                                    .simplices = space->simplices,
                                    .simplex_count = SKATE_BUMP_TETRAHEDRA};
}
