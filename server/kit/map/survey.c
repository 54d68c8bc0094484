#include "map/survey.h"

#include <string.h>

#include "map/surface.h"

#define HIGHEST_RISE 0.55f /* m to the next spot: the steepest footing, or two stairs */
#define DEEPEST_DROP 4.0f
#define HIGHEST_BEVEL 0.25f /* m; a walker gets over a steep face that is no higher */
#define DECK_CLEARANCE 0.08f
#define HIGHEST_LIP 0.03f   /* m by which smooth ground may leave the line between two spots */
#define LIP_PER_BEND 0.1f   /* m more for each radian between their normals */
#define SHARPEST_BEND 0.35f /* rad */

/* A walker, with a little to spare. */
#define BODY_RADIUS 0.3f /* m */
#define NECK 1.5f

#define ENTRY_SPOTS 4 /* along each side of the square in which a point looks for its spot */
#define SLOTS (2 * RTK_MOST_SPOTS)

static const rtk_vec3 sides[RTK_SIDES] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};

void rtk_survey_clear(rtk_survey *survey)
{
    memset(survey->slots, 0, sizeof survey->slots);
    survey->count = 0;
    survey->full = false;
}

/* Twice the area, seen from above, between an edge and a point. */
static float side_of(rtk_vec3 from, rtk_vec3 to, rtk_vec3 point)
{
    return (from.x - point.x) * (to.z - point.z) - (from.z - point.z) * (to.x - point.x);
}

static bool height_over(const rtk_triangle *triangle, rtk_vec3 point, float *height)
{
    float a = side_of(triangle->b, triangle->c, point);
    float b = side_of(triangle->c, triangle->a, point);
    float c = side_of(triangle->a, triangle->b, point);
    if (((a < 0 || b < 0 || c < 0) && (a > 0 || b > 0 || c > 0)) || a + b + c == 0)
        return false;

    float rise = b * (triangle->b.y - triangle->a.y) + c * (triangle->c.y - triangle->a.y);
    *height = triangle->a.y + rise / (a + b + c);
    return true;
}

/* The highest surface from HIGHEST_RISE above a point to `depth` below it. A ray's hit would depend
 * in its last bits on where the ray began, and a spot must be the same from every side. */
static bool find_ground(const rtk_mesh *world, rtk_vec3 near, float depth, rtk_hit *ground)
{
    rtk_box column = {rtk_raise(near, -depth), rtk_raise(near, HIGHEST_RISE)};
    *ground = (rtk_hit){.point = column.min};
    rtk_tree_walk walk = rtk_tree_search(&world->tree, column);
    for (uint32_t face; rtk_mesh_next(world, &walk, &face);) {
        rtk_triangle triangle = rtk_mesh_triangle(world, face);
        float height;
        if (height_over(&triangle, near, &height) && height > ground->point.y &&
            height <= column.max.y) {
            ground->point.y = height;
            ground->face = face;
        }
    }
    if (ground->point.y == column.min.y)
        return false;

    rtk_triangle triangle = rtk_mesh_triangle(world, ground->face);
    rtk_vec3 normal = rtk_normalize(rtk_triangle_cross(&triangle), RTK_AXIS_Y);
    ground->normal = normal.y < 0 ? rtk_negate(normal) : normal;
    ground->category = world->faces[ground->face].category;
    return !rtk_surface_of(ground->category).excluded;
}

static bool has_room(const rtk_mesh *world, rtk_vec3 soles)
{
    rtk_segment axis = {rtk_raise(soles, RTK_STEP_HEIGHT + BODY_RADIUS), rtk_raise(soles, NECK)};
    return rtk_mesh_is_clear(world, (rtk_capsule){axis, BODY_RADIUS});
}

static uint32_t first_slot(rtk_vec3 position)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (uint32_t)rtk_to_int(floorf(position.x / RTK_SPOT_SPACING));
    hash = hash * golden + (uint32_t)rtk_to_int(floorf(position.z / RTK_SPOT_SPACING));
    hash = hash * golden + (uint32_t)rtk_to_int(position.y);
    return (uint32_t)(((hash ^ hash >> 32) * golden) >> 32) % SLOTS;
}

static uint32_t spot_on(rtk_survey *survey, const rtk_mesh *near, const rtk_hit *ground)
{
    uint32_t slot = first_slot(ground->point);
    for (; survey->slots[slot]; slot = (slot + 1) % SLOTS) {
        rtk_vec3 known = survey->spots[survey->slots[slot]].position;
        if (known.x == ground->point.x && known.z == ground->point.z && known.y == ground->point.y)
            return survey->slots[slot];
    }
    if (survey->count == RTK_MOST_SPOTS) {
        survey->full = true;
        return RTK_NO_SPOT;
    }

    survey->spots[++survey->count] = (rtk_spot){.position = ground->point,
                                                .normal = ground->normal,
                                                .category = ground->category,
                                                .has_room = has_room(near, ground->point)};
    survey->slots[slot] = survey->count;
    return survey->count;
}

static bool is_barred(const rtk_mesh *world, rtk_vec3 from, rtk_vec3 to)
{
    rtk_hit bar;
    from.y = to.y = rtk_maxf(from.y, to.y) + RTK_STEP_HEIGHT;
    return rtk_mesh_cast(world, from, to, &bar);
}

static bool is_smooth(const rtk_mesh *world, const rtk_spot *from, const rtk_spot *to, float middle)
{
    float bend = rtk_distance(from->normal, to->normal);
    float lip = fabsf(middle - (from->position.y + to->position.y) / 2);
    rtk_hit bar;
    return bend <= SHARPEST_BEND && lip <= HIGHEST_LIP + LIP_PER_BEND * bend &&
           !rtk_mesh_cast(world, rtk_raise(from->position, DECK_CLEARANCE),
                          rtk_raise(to->position, DECK_CLEARANCE), &bar);
}

static bool is_step(float from, const rtk_hit *middle, float to)
{
    return fabsf(middle->point.y - from) <= RTK_STEP_HEIGHT &&
           fabsf(middle->point.y - to) <= RTK_STEP_HEIGHT &&
           (middle->normal.y >= RTK_STEEPEST_FOOTING || fabsf(to - from) <= HIGHEST_BEVEL);
}

static enum rtk_way judge_way(const rtk_mesh *world, const rtk_spot *from, const rtk_spot *to)
{
    float rise = to->position.y - from->position.y;
    bool footing = from->normal.y >= RTK_STEEPEST_FOOTING && to->normal.y >= RTK_STEEPEST_FOOTING;
    rtk_hit middle;
    bool walkable =
        footing && to->has_room && rise >= -HIGHEST_RISE &&
        find_ground(world, rtk_lerp(from->position, to->position, 0.5f), HIGHEST_RISE, &middle) &&
        is_step(from->position.y, &middle, to->position.y);
    if (walkable && is_smooth(world, from, to, middle.point.y))
        return RTK_WAY_SMOOTH;

    /* Who drops off a ledge lands close under it, so that needs no room. */
    bool down = rise < (footing ? -RTK_STEP_HEIGHT : 0);
    if ((!walkable && !down) || is_barred(world, from->position, to->position))
        return RTK_NO_WAY;
    return walkable ? RTK_WAY_ON_FOOT : RTK_WAY_DOWN;
}

void rtk_survey_measure(rtk_survey *survey, uint32_t spot, int side)
{
    rtk_spot *from = &survey->spots[spot];
    rtk_vec3 beside = rtk_add_scaled(from->position, sides[side], RTK_SPOT_SPACING);
    const float reach = RTK_SPOT_SPACING + BODY_RADIUS;
    rtk_mesh near = rtk_mesh_near(survey->world,
                                  rtk_box_around(beside, (rtk_vec3){reach, DEEPEST_DROP, reach}));

    rtk_hit ground;
    uint32_t to = find_ground(&near, beside, DEEPEST_DROP, &ground)
                      ? spot_on(survey, &near, &ground)
                      : RTK_NO_SPOT;
    enum rtk_way way = to ? judge_way(&near, from, &survey->spots[to]) : RTK_NO_WAY;
    from->ways[side] = (uint8_t)way;
    from->neighbors[side] = way == RTK_NO_WAY ? RTK_NO_SPOT : to;
}

/* The grid is shifted by half its spacing, since levels have their edges at round numbers. */
static float grid_line(float near, int index)
{
    float first = floorf(near / RTK_SPOT_SPACING - 0.5f) + 1 - ENTRY_SPOTS / 2.0f;
    return (first + (float)index + 0.5f) * RTK_SPOT_SPACING;
}

uint32_t rtk_survey_enter(rtk_survey *survey, rtk_vec3 point)
{
    const rtk_mesh *world = survey->world;
    rtk_hit nearest = {.distance = FLT_MAX};
    for (int i = 0; i < ENTRY_SPOTS * ENTRY_SPOTS; i++) {
        rtk_vec3 near = {grid_line(point.x, i % ENTRY_SPOTS), point.y,
                         grid_line(point.z, i / ENTRY_SPOTS)};
        rtk_hit ground;
        if (!find_ground(world, near, HIGHEST_RISE, &ground))
            continue;

        ground.distance = rtk_distance(ground.point, point);
        if (ground.distance < nearest.distance && ground.normal.y >= RTK_STEEPEST_FOOTING &&
            has_room(world, ground.point) && !is_barred(world, point, ground.point))
            nearest = ground;
    }
    return nearest.distance < FLT_MAX ? spot_on(survey, world, &nearest) : RTK_NO_SPOT;
}
