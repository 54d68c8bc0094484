#include "park.h"

#include <string.h>

#include "map/draft.h"
#include "math/rotation.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Headings. Seen from above with north up, east is toward -X. */
#define NORTH 0.0f
#define WEST (RTK_PI_F / 2)
#define SOUTH RTK_PI_F
#define EAST (-RTK_PI_F / 2)

enum {
    CONCRETE = 1,
    WOOD = 3,
    METAL = 4
};

/* The ground from above, in tiles of 4 m: a digit is a category in hexadecimal, and a space is a
 * hole. The pit is in the north-east, and the ditch fills the hole in the south-west. */
#define TILE 4.0f
#define WEST_END 32.0f
#define NORTH_END 40.0f
static const char *const ground[] = {
    "1111111111111111", /* north side at z = 40 */
    "1111111111111111", /* 36 */
    "1111111111111  1", /* 32 */
    "1111111111111  1", /* 28 */
    "1111111111111111", /* 24 */
    "1111111111111111", /* 20 */
    "1111111111111111", /* 16 */
    "1111111111111111", /* 12 */
    "1111111111111111", /* 8 */
    "1111111111111111", /* 4 */
    "1111111111111111", /* 0 */
    "1  1bb3111488551", /* -4 */
    "1  1bb7111788551", /* -8 */
    "1111111111111111", /* -12 */
    "2222222222222222", /* -16 */
    "69cd222222222222", /* -20 */
};

/* All but the strip along the east wall. */
static const rtk_vec3 play_area[4] = {{-28, 0, -24}, {-28, 0, 40}, {32, 0, 40}, {32, 0, -24}};

#define MOST_PROFILE_POINTS 20

/* A side view, which is drawn out to a width. */
typedef struct profile {
    struct {
        float along, up;
    } points[MOST_PROFILE_POINTS];
    size_t count;
    size_t hub; /* a point from which all the others can be seen, to close the sides from */
    rtk_segment edges[2]; /* their x is a share of the width */
} profile;

/* clang-format off */

/* A radius of 2.5 m, in steps of 6 degrees. */
static const profile quarter_pipe = {
    .points = {{0, 0}, {0.261f, 0.014f}, {0.520f, 0.055f}, {0.773f, 0.122f}, {1.017f, 0.216f},
               {1.250f, 0.335f}, {1.469f, 0.477f}, {1.673f, 0.642f}, {1.858f, 0.827f},
               {2.023f, 1.031f}, {2.165f, 1.250f}, {2.284f, 1.483f}, {2.378f, 1.727f},
               {2.445f, 1.980f}, {2.486f, 2.239f}, {2.5f, 2.5f}, {4, 2.5f}, {4, 0}},
    .count = 18, .hub = 17,
    .edges = {{{-0.5f, 2.5f, 2.5f}, {0.5f, 2.5f, 2.5f}}},
};
static const profile stairs = {
    .points = {{0, 0}, {5, 0.9f}, {14, 0.9f}, {14, 0.72f}, {14.3f, 0.72f}, {14.3f, 0.54f},
               {14.6f, 0.54f}, {14.6f, 0.36f}, {14.9f, 0.36f}, {14.9f, 0.18f}, {15.2f, 0.18f},
               {15.2f, 0}, {14, 0}},
    .count = 13, .hub = 12,
};
static const profile handrail = {
    .points = {{0, 0}, {0, 1.25f}, {1.5f, 1.25f}, {4.5f, 0.35f}, {4.5f, 0}}, .count = 5,
    .edges = {{{0, 1.25f, 0}, {0, 1.25f, 1.5f}}, {{0, 1.25f, 1.5f}, {0, 0.35f, 4.5f}}},
};
static const profile rail = {
    .points = {{0, 0}, {0, 0.4f}, {9, 0.4f}, {9, 0}}, .count = 4,
    .edges = {{{0, 0.4f, 0}, {0, 0.4f, 9}}},
};
static const profile ledge = {
    .points = {{0, 0}, {2, 0.35f}, {12, 0.35f}, {12, 0}}, .count = 4,
    .edges = {{{0.5f, 0.35f, 2}, {0.5f, 0.35f, 12}}, {{-0.5f, 0.35f, 2}, {-0.5f, 0.35f, 12}}},
};
static const profile bank = {
    .points = {{0, 0}, {1, 0.15f}, {4, 1.4f}, {6, 1.4f}, {6, 0}}, .count = 5, .hub = 4,
};
static const profile hump   = {{{0, 0}, {2.5f, 0.7f}, {4.5f, 0.7f}, {7, 0}}, .count = 4};
static const profile kicker = {{{0, 0}, {2, 0.5f}, {2, 0}}, .count = 3};
static const profile ditch  = {{{0, 0}, {4, -4}, {8, 0}}, .count = 3};
static const profile wall   = {{{0, 0}, {0, 2}, {0.3f, 2}, {0.3f, 0}}, .count = 4};
static const profile post   = {{{0, 0}, {0, 3.5f}, {0.3f, 3.5f}, {0.3f, 0}}, .count = 4};
static const profile roof   = {{{0, 3.5f}, {0, 3.7f}, {8, 3.7f}, {8, 3.5f}, {0, 3.5f}}, .count = 5};

/* clang-format on */

typedef struct feature {
    const profile *shape;
    float x, z; /* of the middle of its near end */
    float heading;
    float width;
    uint8_t category;
} feature;

static const feature features[] = {
    {&quarter_pipe, 0, 36, NORTH, 24, WOOD},     {&bank, 22, 34, NORTH, 20, CONCRETE},
    {&bank, 26, 10, WEST, 16, CONCRETE},         {&hump, -16, 20, NORTH, 6, WOOD},
    {&kicker, -22, 8, NORTH, 2, WOOD},           {&stairs, 16, 4, NORTH, 6, CONCRETE},
    {&handrail, 18, 16.5f, NORTH, 0.06f, METAL}, {&rail, 6, 14, NORTH, 0.06f, METAL},
    {&rail, -12, 0, EAST, 0.06f, METAL},         {&ledge, -7, 12, NORTH, 1.2f, CONCRETE},
    {&ditch, 24, -12, NORTH, 8, CONCRETE},       {&roof, 0, -13, NORTH, 8, METAL},
    {&post, 3.85f, -13, NORTH, 0.3f, METAL},     {&post, -3.85f, -13, NORTH, 0.3f, METAL},
    {&post, 3.85f, -5.3f, NORTH, 0.3f, METAL},   {&post, -3.85f, -5.3f, NORTH, 0.3f, METAL},
    {&wall, 0, 40, NORTH, 64, CONCRETE},         {&wall, 32, 8, WEST, 64, CONCRETE},
    {&wall, 0, -24, SOUTH, 64, CONCRETE},        {&wall, -32, 8, EAST, 64, CONCRETE},
};

/* Each faces what it is named for, with a run-up. */
static const rtk_location locations[] = {
    {"quarter_pipe", {0, 0, 16}, NORTH},  {"bank", {22, 0, 22}, NORTH},
    {"stairs", {15, 0.9f, 9.5f}, NORTH},  {"rail", {6, 0, 4}, NORTH},
    {"ledge", {-7, 0, 4}, NORTH},         {"kicker", {-22, 0, 1}, NORTH},
    {"pit", {-24, 0, 14}, NORTH},         {"ditch", {24, 0, 2}, SOUTH},
    {"wall", {-16, 0, -14}, SOUTH},       {"water", {-24, 0, -19}, NORTH},
    {"grass", {-16, 0, -16}, NORTH},      {"roof", {0, 3.7f, -12}, NORTH},
    {"outside", {-30, 0, -14}, NORTH},    {"pedestrian_1", {-4, 0, 28}, EAST},
    {"pedestrian_2", {10, 0, -2}, NORTH}, {"pedestrian_3", {6, 0, -14.5f}, WEST},
    {"vehicle_1", {-10, 0, -18}, WEST},
};

static void add_ground_row(rtk_draft *draft, const char *tiles, float north)
{
    static const char digits[] = "0123456789abcd";
    for (size_t first = 0, end; tiles[first]; first = end) {
        for (end = first; tiles[end] == tiles[first];)
            end++;

        const char *digit = strchr(digits, tiles[first]);
        float west = WEST_END - TILE * (float)first;
        float east = WEST_END - TILE * (float)end;
        rtk_vec3 corners[4] = {
            {east, 0, north - TILE}, {east, 0, north}, {west, 0, north}, {west, 0, north - TILE}};
        if (digit)
            rtk_draft_quad(draft, corners, (uint8_t)(digit - digits));
    }
}

/* `local.x` is a share of the width. */
static rtk_vec3 place(const feature *placed, rtk_vec3 local)
{
    rtk_transform frame = {{placed->x, 0, placed->z}, rtk_quat_heading(placed->heading)};
    return rtk_to_world(frame, (rtk_vec3){local.x * placed->width, local.y, local.z});
}

static rtk_vec3 corner(const feature *placed, size_t point, float side)
{
    const profile *shape = placed->shape;
    return place(placed, (rtk_vec3){side, shape->points[point].up, shape->points[point].along});
}

static void close_side(rtk_draft *draft, const feature *placed, size_t point, float side)
{
    rtk_triangle triangle = {corner(placed, placed->shape->hub, side), corner(placed, point, side),
                             corner(placed, point + 1, side)};
    if (rtk_length(rtk_triangle_cross(&triangle)) > 1e-4f)
        rtk_draft_triangle(draft, triangle, placed->category);
}

static void add_feature(rtk_draft *draft, const feature *placed)
{
    const profile *shape = placed->shape;
    for (size_t i = 0; i + 1 < shape->count; i++) {
        rtk_vec3 strip[4] = {corner(placed, i, -0.5f), corner(placed, i + 1, -0.5f),
                             corner(placed, i + 1, 0.5f), corner(placed, i, 0.5f)};
        rtk_draft_quad(draft, strip, placed->category);
        close_side(draft, placed, i, -0.5f);
        close_side(draft, placed, i, 0.5f);
    }
    for (size_t i = 0; i < COUNT(shape->edges); i++) {
        rtk_segment edge = shape->edges[i];
        if (rtk_distance(edge.from, edge.to) > 0)
            rtk_draft_edge(draft, (rtk_segment){place(placed, edge.from), place(placed, edge.to)});
    }
}

static void add_play_area(rtk_draft *draft)
{
    rtk_mesh *area = &draft->map.play_area;
    for (size_t i = 0; i < COUNT(play_area); i++)
        rtk_draft_vertex(draft, area, play_area[i]);
    rtk_draft_face(draft, area, (rtk_face){.corners = {0, 1, 2}});
    rtk_draft_face(draft, area, (rtk_face){.corners = {0, 2, 3}});
}

bool skate_build_park(rtk_map *map)
{
    rtk_draft draft = {.map.start = {.name = "start"}, .map.start_source = RTK_START_AUTHORED};
    for (size_t row = 0; row < COUNT(ground); row++)
        add_ground_row(&draft, ground[row], NORTH_END - TILE * (float)row);
    for (size_t i = 0; i < COUNT(features); i++)
        add_feature(&draft, &features[i]);
    for (size_t i = 0; i < COUNT(locations); i++)
        rtk_draft_location(&draft, locations[i].name, locations[i].position, locations[i].heading);
    add_play_area(&draft);

    bool built = rtk_draft_finish(&draft);
    if (!built)
        rtk_map_free(&draft.map);
    *map = draft.map;
    return built;
}
