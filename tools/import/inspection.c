#include "inspection.h"

#include "map/surface.h"
#include "text/escape.h"

#define GROUND_REACH 10.0f /* m */
#define GROUND_SLACK 0.1f  /* m; a locator may lie a little under its floor */
#define EYE_HEIGHT 0.05f
/* To reach less is a trap, in a level that has TRAP_FACTOR times as much. */
#define ENOUGH_REACH 400.0f /* m^2 */
#define TRAP_FACTOR 4
#define SMALLEST_ROOM 25.0f /* m^2 */
#define DIRECTIONS 1000
#define GOLDEN_ANGLE 2.3999632f

static const char *const source_names[RTK_START_SOURCES] = {"authored", "chosen", "only", "ground",
                                                            "origin"};

/* Winding cannot tell inside from outside. But from inside, no way leads out. */
static bool is_enclosed(const rtk_mesh *world, rtk_vec3 point)
{
    float reach = rtk_length(rtk_box_size(rtk_tree_bounds(&world->tree))) + 1;
    for (int i = 0; i < DIRECTIONS; i++) {
        float y = 1 - (2 * (float)i + 1) / DIRECTIONS;
        rtk_vec3 around = rtk_heading_forward(GOLDEN_ANGLE * (float)i);
        rtk_vec3 direction = rtk_raise(rtk_scale(around, sqrtf(1 - y * y)), y);
        rtk_hit wall;
        if (!rtk_mesh_cast(world, point, rtk_add_scaled(point, direction, reach), &wall))
            return false;
    }
    return true;
}

/* To be indoors is no fault. To be shut in is. */
static void inspect_reach(const rtk_map *map, struct scout *scout, const char *what,
                          rtk_vec3 ground, struct texts *warnings)
{
    if (is_buried(scout, ground)) {
        texts_add(warnings, "%s lies beneath the level's own ground", what);
        return;
    }

    float reach = measure_reach(scout, ground, ENOUGH_REACH);
    bool trapped = reach < ENOUGH_REACH && TRAP_FACTOR * reach < largest_reach(scout);
    if ((trapped || reach < SMALLEST_ROOM) &&
        is_enclosed(&map->world, rtk_raise(ground, EYE_HEIGHT)))
        texts_add(warnings, "%s lies inside a closed volume", what);
    else if (trapped)
        texts_add(warnings, "%s is cut off: a skater can reach only %.0f m² of ground from there",
                  what, reach);
}

void inspect_place(const rtk_map *map, struct scout *scout, const char *what, rtk_vec3 point,
                   struct texts *warnings)
{
    rtk_hit ground;
    rtk_vec3 rest = point;
    if (!rtk_mesh_cast_down(&map->world, rtk_raise(point, GROUND_SLACK),
                            GROUND_SLACK + GROUND_REACH, &ground))
        texts_add(warnings, "%s has no ground within %.0f m below it", what, GROUND_REACH);
    else if (rtk_surface_of(ground.category).excluded)
        texts_add(warnings, "%s is over an excluded surface (category %d)", what, ground.category);
    else if (!come_to_rest(&map->world, &rest))
        texts_add(warnings,
                  "%s is on a slope from which a skater falls out of the world, or onto an "
                  "excluded surface",
                  what);
    else
        inspect_reach(map, scout, what, rest, warnings);

    if (!rtk_map_in_play_area(map, point))
        texts_add(warnings, "%s lies outside the play area", what);
}

void inspect_start(const rtk_map *map, struct texts *warnings)
{
    struct scout *scout = scout_new(&map->world);
    inspect_place(map, scout, "the start", map->start.position, warnings);
    free(scout);
}

void inspect_destinations(const rtk_map *map, struct texts *warnings)
{
    struct scout *scout = scout_new(&map->world);
    for (uint32_t i = 0; i < map->location_count; i++) {
        char *what = format_text("the destination '%s'", map->locations[i].name);
        inspect_place(map, scout, what, map->locations[i].position, warnings);
        free(what);
    }
    free(scout);
}

static float reach_from_start(const rtk_map *map)
{
    struct scout *scout = scout_new(&map->world);
    rtk_vec3 rest = map->start.position;
    float reach = come_to_rest(&map->world, &rest) ? measure_reach(scout, rest, LARGEST_REACH) : 0;
    free(scout);
    return reach;
}

static double degrees(float radians)
{
    return radians * (180 / RTK_PI);
}

static void write_location(struct json_writer *json, const rtk_location *location)
{
    write_text(json, "name", location->name);
    write_array(json, "position");
    write_float(json, NULL, location->position.x);
    write_float(json, NULL, location->position.y);
    write_float(json, NULL, location->position.z);
    write_end(json);
    write_float(json, "heading", location->heading);
    write_float(json, "heading_degrees", (float)degrees(location->heading));
}

void write_map_summary(struct json_writer *json, const rtk_map *map)
{
    write_natural(json, "triangles", map->world.face_count);
    write_natural(json, "edges", map->edge_count);
    write_bool(json, "play_area", map->play_area.face_count > 0);
    write_object(json, "start");
    write_location(json, &map->start);
    write_text(json, "source", source_names[map->start_source]);
    write_float(json, "reach", reach_from_start(map));
    write_end(json);

    write_array(json, "locations");
    for (uint32_t i = 0; i < map->location_count; i++) {
        write_object(json, NULL);
        write_natural(json, "destination", i + 1);
        write_location(json, &map->locations[i]);
        write_end(json);
    }
    write_end(json);
}

static void print_location(struct buffer *out, const rtk_location *location)
{
    rtk_vec3 at = location->position;
    buffer_print(out, "at (%.2f, %.2f, %.2f), heading %.2f°\n", at.x, at.y, at.z,
                 degrees(location->heading));
}

void print_map_summary(struct buffer *out, const char *path, const rtk_map *map)
{
    print_plain(out, "%s: %u triangles, %u edges, %u destinations%s", path, map->world.face_count,
                map->edge_count, map->location_count,
                map->play_area.face_count ? ", a play area" : "");
    buffer_print(out, "\n  start (%s) ", source_names[map->start_source]);
    print_location(out, &map->start);
    float reach = reach_from_start(map);
    buffer_print(out, "  a skater can reach %s%.0f m² from it\n",
                 reach == LARGEST_REACH ? "at least " : "", reach);
}

void print_destinations(struct buffer *out, const rtk_map *map)
{
    for (uint32_t i = 0; i < map->location_count; i++) {
        print_plain(out, "  destination %u, '%s', ", i + 1, map->locations[i].name);
        print_location(out, &map->locations[i]);
    }
}
