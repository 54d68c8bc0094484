#include "reach.h"

#include <retick/sort.h>
#include <string.h>

#include "column.h"
#include "core/memory.h"
#include "map/surface.h"
#include "map/survey.h"

#define SPOT_AREA (RTK_SPOT_SPACING * RTK_SPOT_SPACING)
#define MOST_MEASURED 20000 /* spots, which make LARGEST_REACH */

#define SLACK 0.1f             /* m; a locator may lie a little under its floor */
#define STEEPEST_PARKING 0.94f /* Y of the normal, on which a rider can keep a foot down */
#define ROLL 0.25f             /* m */
#define LONGEST_ROLL 2000      /* of those */

#define LEVEL_SAMPLES 32
#define CEILING_SAMPLES 64
#define LOOKS 32
#define EYE_HEIGHT 1.5f /* m */
#define WIDEST_HALL 25  /* the mean distance to its walls, over its height */
#define BARER_FACTOR 1.5f
#define GOLDEN_SHARE 0.618034f
#define SILVER_SHARE 0.414214f

struct visit {
    uint32_t round;
    enum place_fault fault;
};

struct scout {
    rtk_survey survey;
    struct visit visits[RTK_MOST_SPOTS + 1];
    uint32_t queue[MOST_MEASURED + RTK_SIDES]; /* of the last measurement, the nearest first */
    uint32_t queued;
    uint32_t round;
    float largest; /* negative until it is needed */
};

struct scout *scout_new(const rtk_mesh *world)
{
    struct scout *scout = allocate(1, sizeof *scout);
    scout->survey.world = world;
    scout->largest = -1;
    return scout;
}

static float size_of(const rtk_mesh *world)
{
    return rtk_length(rtk_box_size(rtk_tree_bounds(&world->tree))) + 1;
}

bool come_to_rest(const rtk_mesh *world, rtk_vec3 *point)
{
    float bottom = rtk_tree_bounds(&world->tree).min.y - 1;
    rtk_vec3 from = rtk_raise(*point, SLACK);
    for (int i = 0; i < LONGEST_ROLL; i++) {
        rtk_hit ground, wall;
        if (from.y < bottom || !rtk_mesh_cast_down(world, from, from.y - bottom, &ground) ||
            rtk_surface_of(ground.category).excluded)
            return false;

        bool in_a_hollow = i > 0 && ground.point.y >= point->y;
        *point = ground.point;
        rtk_vec3 above = rtk_raise(ground.point, SLACK);
        from = rtk_add_scaled(above, rtk_normalize(rtk_horizontal(ground.normal), RTK_ZERO), ROLL);
        if (in_a_hollow || ground.normal.y >= STEEPEST_PARKING ||
            rtk_mesh_cast(world, above, from, &wall))
            break;
    }
    return true;
}

/* Leaves room for a whole measurement to follow. */
static uint32_t enter(struct scout *scout, rtk_vec3 point)
{
    if (scout->survey.count + RTK_SIDES * (MOST_MEASURED + 1) >= RTK_MOST_SPOTS) {
        rtk_survey_clear(&scout->survey);
        memset(scout->visits, 0, sizeof scout->visits);
    }
    return rtk_survey_enter(&scout->survey, point);
}

static void enqueue(struct scout *scout, uint32_t spot)
{
    if (spot != RTK_NO_SPOT && scout->visits[spot].round != scout->round) {
        scout->visits[spot].round = scout->round;
        scout->queue[scout->queued++] = spot;
    }
}

float measure_reach(struct scout *scout, rtk_vec3 point, float enough)
{
    uint32_t most = (uint32_t)(rtk_minf(enough, LARGEST_REACH) / SPOT_AREA);
    scout->round++;
    scout->queued = 0;
    enqueue(scout, enter(scout, point));
    for (uint32_t next = 0; next < scout->queued && scout->queued < most; next++) {
        for (int side = 0; side < RTK_SIDES; side++)
            enqueue(scout, rtk_survey_link(&scout->survey, scout->queue[next], side).spot);
    }
    return rtk_minf((float)scout->queued * SPOT_AREA, enough);
}

/* The mean distance to a wall. Where there is none, the level's size counts. */
static float openness(const rtk_mesh *world, rtk_vec3 point)
{
    rtk_vec3 eye = rtk_raise(point, EYE_HEIGHT);
    rtk_vec3 size = rtk_box_size(rtk_tree_bounds(&world->tree));
    float across = rtk_maxf(size.x, size.z);
    float sum = 0;
    for (int i = 0; i < LOOKS; i++) {
        rtk_vec3 way = rtk_heading_forward(2 * RTK_PI_F * ((float)i + 0.5f) / LOOKS);
        rtk_hit wall = {.distance = across};
        rtk_mesh_cast(world, eye, rtk_add_scaled(eye, way, across), &wall);
        sum += wall.distance;
    }
    return sum / LOOKS;
}

struct cover {
    rtk_vec3 floor;
    float height; /* infinite under the sky */
};

static struct cover cover_at(const rtk_mesh *world, rtk_vec3 floor)
{
    rtk_hit ceiling = {.distance = INFINITY};
    rtk_mesh_cast(world, rtk_raise(floor, SLACK), rtk_raise(floor, size_of(world)), &ceiling);
    return (struct cover){floor, ceiling.distance + SLACK};
}

static int by_height(const void *a, const void *b, void *context)
{
    (void)context;
    float first = ((const struct cover *)a)->height;
    float second = ((const struct cover *)b)->height;
    return (first > second) - (first < second);
}

/* A hall is covered too. But its walls are near enough to carry its roof, and less stands on the
 * roof than on the floor. */
bool is_buried(struct scout *scout, rtk_vec3 point)
{
    const rtk_mesh *world = scout->survey.world;
    if (isinf(cover_at(world, point).height) || measure_reach(scout, point, LARGEST_REACH) == 0)
        return false;

    struct cover covers[CEILING_SAMPLES], scratch[CEILING_SAMPLES];
    for (uint32_t i = 0; i < CEILING_SAMPLES; i++) {
        uint32_t spot = scout->queue[i * scout->queued / CEILING_SAMPLES];
        covers[i] = cover_at(world, scout->survey.spots[spot].position);
    }
    rtk_sort(covers, scratch, CEILING_SAMPLES, sizeof covers[0], by_height, NULL);
    if (isinf(covers[CEILING_SAMPLES * 3 / 4].height))
        return false;

    /* The lowest quarter is under the streets, where the rest may be under hollow buildings. */
    float below = 0;
    float above = 0;
    for (int i = 0; i < CEILING_SAMPLES / 4; i++) {
        rtk_hit upstairs = {.point = covers[i].floor};
        find_surface_above(world, covers[i].floor, &upstairs);
        below += openness(world, covers[i].floor) / (CEILING_SAMPLES / 4.0f);
        above += openness(world, upstairs.point) / (CEILING_SAMPLES / 4.0f);
    }
    return below > WIDEST_HALL * covers[CEILING_SAMPLES / 4].height || below > BARER_FACTOR * above;
}

static float footing_area(const rtk_mesh *world, uint32_t face)
{
    if (!rtk_mesh_sees(world, face))
        return 0;

    rtk_triangle triangle = rtk_mesh_triangle(world, face);
    rtk_vec3 cross = rtk_triangle_cross(&triangle);
    return fabsf(cross.y) >= RTK_STEEPEST_FOOTING * rtk_length(cross) ? fabsf(cross.y) / 2 : 0;
}

/* Points of successive numbers lie far apart. */
static rtk_vec3 scatter_over(rtk_triangle triangle, int number)
{
    float outward = sqrtf(fmodf(GOLDEN_SHARE * (float)(number + 1), 1));
    float along = fmodf(SILVER_SHARE * (float)(number + 1), 1);
    return rtk_lerp(triangle.a, rtk_lerp(triangle.b, triangle.c, along), outward);
}

/* From the lowest ground over or under a point that is not buried. */
static float reach_in_column(struct scout *scout, rtk_vec3 point)
{
    rtk_hit ground = {.point = {point.x, -INFINITY, point.z}};
    while (find_surface_above(scout->survey.world, ground.point, &ground)) {
        if (!is_buried(scout, ground.point))
            return measure_reach(scout, ground.point, LARGEST_REACH);
    }
    return 0;
}

float largest_reach(struct scout *scout)
{
    if (scout->largest >= 0)
        return scout->largest;

    const rtk_mesh *world = scout->survey.world;
    double total = 0;
    for (uint32_t face = 0; face < world->face_count; face++)
        total += footing_area(world, face);

    /* The samples are spread evenly by area. */
    scout->largest = 0;
    double passed = 0;
    int sample = 0;
    for (uint32_t face = 0; face < world->face_count; face++) {
        passed += footing_area(world, face);
        while (passed * LEVEL_SAMPLES > (sample + 0.5) * total && scout->largest < LARGEST_REACH) {
            rtk_vec3 point = scatter_over(rtk_mesh_triangle(world, face), sample++);
            scout->largest = rtk_maxf(scout->largest, reach_in_column(scout, point));
        }
    }
    return scout->largest;
}

static bool is_cramped(struct scout *scout, float reach)
{
    return reach < LARGEST_REACH / 2 && reach < largest_reach(scout) / 2;
}

/* Moves the point to where the skater comes to rest. */
static enum place_fault recall(struct scout *scout, rtk_vec3 *point)
{
    if (!come_to_rest(scout->survey.world, point))
        return FALLS;

    uint32_t spot = enter(scout, *point);
    return spot == RTK_NO_SPOT && is_cramped(scout, 0) ? CRAMPED : scout->visits[spot].fault;
}

bool is_known_to_be_bad(struct scout *scout, rtk_vec3 point)
{
    return recall(scout, &point) != NO_FAULT;
}

enum place_fault try_place(struct scout *scout, rtk_vec3 point)
{
    enum place_fault fault = recall(scout, &point);
    if (fault)
        return fault;

    if (is_buried(scout, point))
        fault = BURIED;
    else if (is_cramped(scout, measure_reach(scout, point, LARGEST_REACH / 2)))
        fault = CRAMPED;
    else
        return NO_FAULT;

    measure_reach(scout, point, LARGEST_REACH);
    for (uint32_t i = 0; i < scout->queued; i++)
        scout->visits[scout->queue[i]].fault = fault;
    return fault;
}
