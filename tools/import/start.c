#include "start.h"

#include <string.h>

#include "core/buffer.h"
#include "ground.h"
#include "inspection.h"

#define LARGEST_PARK 500.0f   /* m across */
#define ORIGIN_LIFT 1.0f      /* m */
#define UPWARD_NORMAL_Y 0.05f /* less is a wall, give or take rounding */
#define ANY_NORMAL_Y (-2.0f)
#define SAME_DISTANCE 0.001f /* m */
#define MOST_LISTED 20
#define MOST_TRIES 64 /* of the origin rule; each rules out all the ground in its reach */

typedef bool name_test(const char *name, const char *wanted);

static bool names_a_start(const char *name, const char *wanted)
{
    (void)wanted;
    return is_start_name(name);
}

static bool is_wanted(const char *name, const char *wanted)
{
    return !wanted || strcmp(name, wanted) == 0;
}

/* Returns how many locations pass, and the index of the last. */
static uint32_t find(const rtk_map *map, name_test *test, const char *wanted, uint32_t *index)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->location_count; i++) {
        if (test(map->locations[i].name, wanted)) {
            *index = i;
            count++;
        }
    }
    return count;
}

static void warn_with_candidates(struct level *level, const char *problem, name_test *test,
                                 const char *wanted)
{
    struct buffer list = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->map.location_count; i++) {
        const rtk_location *each = &level->map.locations[i];
        if (test(each->name, wanted) && count++ < MOST_LISTED)
            buffer_print(&list, "%s'%s' at (%.1f, %.1f, %.1f)", count > 1 ? ", " : "", each->name,
                         each->position.x, each->position.y, each->position.z);
    }
    if (count > MOST_LISTED)
        buffer_print(&list, " and %u more", count - MOST_LISTED);

    texts_add(&level->warnings, "%s; the candidates are: %s", problem,
              count ? buffer_text(&list) : "none");
    buffer_free(&list);
}

static bool start_at(rtk_map *map, uint32_t index, enum rtk_start_source source)
{
    map->start = map->locations[index];
    map->start_source = source;
    map->location_count--;
    memmove(&map->locations[index], &map->locations[index + 1],
            (map->location_count - index) * sizeof map->locations[0]);
    return true;
}

static bool try_authored(struct level *level, const char *chosen)
{
    uint32_t index = 0;
    uint32_t count = find(&level->map, names_a_start, NULL, &index);
    if (count > 1)
        warn_with_candidates(level, "the level has more than one start", names_a_start, NULL);
    if (count == 1 && chosen && !is_start_name(chosen))
        texts_add(&level->warnings, "--location '%s' is not used: the level has its own start",
                  chosen);
    return count == 1 && start_at(&level->map, index, RTK_START_AUTHORED);
}

static bool try_chosen(struct level *level, const char *chosen)
{
    uint32_t index = 0;
    uint32_t count = find(&level->map, is_wanted, chosen, &index);
    if (count == 1)
        return start_at(&level->map, index, RTK_START_CHOSEN);

    char *problem =
        format_text("%s location is named '%s'", count ? "more than one" : "no", chosen);
    warn_with_candidates(level, problem, is_wanted, count ? chosen : NULL);
    free(problem);
    return false;
}

/* Nobody said that it is a start, so a bad one is passed over. */
static bool try_only(struct level *level, struct scout *scout, const char *chosen)
{
    rtk_map *map = &level->map;
    if (map->location_count > 1 && !chosen)
        warn_with_candidates(level, "the level has no start; choose one with --location", is_wanted,
                             NULL);
    if (map->location_count != 1)
        return false;

    size_t warned = level->warnings.count;
    char *what = format_text("the only location, '%s', is not used as the start: it",
                             map->locations[0].name);
    inspect_place(map, scout, what, map->locations[0].position, &level->warnings);
    free(what);
    return level->warnings.count == warned && start_at(map, 0, RTK_START_ONLY);
}

static bool try_ground(rtk_map *map, struct scout *scout)
{
    rtk_vec3 size = rtk_box_size(rtk_tree_bounds(&map->world.tree));
    map->start_source = RTK_START_GROUND;
    return size.x <= LARGEST_PARK && size.z <= LARGEST_PARK &&
           find_real_ground(&map->world, scout, &map->start.position);
}

/* Of the triangles that touch the same point, the one whose center is nearest. With a scout, those
 * that it knows to be bad are left out. */
static bool find_nearest_center(const rtk_mesh *world, float least_normal_y, struct scout *scout,
                                rtk_vec3 *center)
{
    float nearest = INFINITY;
    for (uint32_t face = 0; face < world->face_count; face++) {
        rtk_triangle triangle = rtk_mesh_triangle(world, face);
        if (!rtk_mesh_sees(world, face) ||
            rtk_normalize(rtk_triangle_cross(&triangle), RTK_ZERO).y < least_normal_y)
            continue;

        float distance = rtk_length(rtk_nearest_on_triangle(&triangle, RTK_ZERO));
        rtk_vec3 own = rtk_triangle_center(&triangle);
        bool nearer = distance < nearest - SAME_DISTANCE || (distance <= nearest + SAME_DISTANCE &&
                                                             rtk_length(own) < rtk_length(*center));
        if (nearer && !(scout && is_known_to_be_bad(scout, rtk_raise(own, ORIGIN_LIFT)))) {
            nearest = distance;
            *center = own;
        }
    }
    return nearest < INFINITY;
}

static bool find_good_center(const rtk_mesh *world, float least_normal_y, struct scout *scout,
                             rtk_vec3 *center)
{
    for (int i = 0; i < MOST_TRIES && find_nearest_center(world, least_normal_y, scout, center);
         i++) {
        if (try_place(scout, rtk_raise(*center, ORIGIN_LIFT)) == NO_FAULT)
            return true;
    }
    return false;
}

static void use_origin(struct level *level, struct scout *scout)
{
    rtk_map *map = &level->map;
    rtk_vec3 center = RTK_ZERO;
    bool upward = find_nearest_center(&map->world, UPWARD_NORMAL_Y, NULL, &center);
    if (!upward)
        texts_add(&level->warnings, "no triangle is wound upward, so the start is over any other");

    /* Where no place is good, the nearest is as good as any, and the inspection says what is wrong.
     */
    if (!find_good_center(&map->world, UPWARD_NORMAL_Y, scout, &center) &&
        !find_good_center(&map->world, ANY_NORMAL_Y, scout, &center))
        find_nearest_center(&map->world, upward ? UPWARD_NORMAL_Y : ANY_NORMAL_Y, NULL, &center);
    map->start.position = rtk_raise(center, ORIGIN_LIFT);
    map->start_source = RTK_START_ORIGIN;
}

void choose_start(struct level *level, const char *chosen)
{
    if (try_authored(level, chosen) || (chosen && try_chosen(level, chosen)))
        return;

    struct scout *scout = scout_new(&level->map.world);
    level->map.start = (rtk_location){.name = "start"};
    if (!try_only(level, scout, chosen) && !try_ground(&level->map, scout))
        use_origin(level, scout);
    free(scout);
}
