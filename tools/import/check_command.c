/* retick-import check */
#include "column.h"
#include "commands.h"
#include "inspection.h"
#include "map/file.h"
#include "parse/number.h"
#include "text/escape.h"
#include "text/message.h"

#define LARGEST_MAP_FILE ((size_t)UINT32_MAX)

static const struct option_spec check_options[] = {
    {.name = "at", .argument = "X,Z", .help = "List the surfaces above and below this point."},
    {.name = "strict", .help = "Exit with 1 if there is a warning."},
    {0},
};

struct checking {
    struct buffer out;
    struct json_writer json; /* its `out` is NULL for text */
    bool has_point;
    float x, z;
    struct texts warnings; /* of all the maps, each after its path */
    enum verdict verdict;
};

static bool read_point(const char *text, struct checking *check, struct error *error)
{
    char *x = copy_text(text);
    char *comma = strchr(x, ',');
    if (comma)
        *comma = '\0';
    check->has_point = comma && !rtk_parse_float(x, NULL, &check->x) &&
                       !rtk_parse_float(comma + 1, NULL, &check->z);
    free(x);
    return check->has_point ||
           fail(error, "--at is '%s', but must be two numbers, as in 12.5,-3", text);
}

static bool load_map(const char *path, rtk_map *map, struct error *error)
{
    struct buffer file = {0};
    rtk_refusal refusal;
    bool loaded = buffer_read_file(&file, path, LARGEST_MAP_FILE, error) &&
                  (rtk_map_read(map, file.data, file.size, &refusal) ||
                   fail_as(error, VERDICT_DAMAGED, "%s: %s", path, refusal.reason));
    buffer_free(&file);
    return loaded;
}

static const char *winding_of(const struct column *column)
{
    rtk_triangle triangle = rtk_mesh_triangle(column->world, column->surface.face);
    return rtk_triangle_cross(&triangle).y > 0 ? "up" : "down";
}

static void write_surfaces(struct json_writer *json, struct column column)
{
    write_array(json, "surfaces");
    while (next_surface(&column)) {
        write_object(json, NULL);
        write_float(json, "y", column.surface.point.y);
        write_float(json, "normal_y", column.surface.normal.y);
        write_text(json, "wound", winding_of(&column));
        write_natural(json, "category", column.surface.category);
        write_float(json, "headroom", column.headroom);
        write_bool(json, "floor", is_floor(&column));
        write_end(json);
    }
    write_end(json);
}

static void print_surfaces(struct buffer *out, struct column column)
{
    buffer_print(out, "  surfaces at (%g, %g), from the top:\n", column.from.x, column.from.z);
    while (next_surface(&column)) {
        buffer_print(out, "    y %8.2f  category %-2d  normal Y %.2f  wound %-4s  ",
                     column.surface.point.y, column.surface.category, column.surface.normal.y,
                     winding_of(&column));
        if (isfinite(column.headroom))
            buffer_print(out, "%.2f m free above", column.headroom);
        else
            buffer_add_text(out, "open above");
        buffer_add_text(out, is_floor(&column) ? "  floor\n" : "\n");
    }
    if (column.headroom == 0)
        buffer_add_text(out, "    none\n");
}

static void report(struct checking *check, const char *path, const rtk_map *map,
                   const struct texts *warnings)
{
    struct column column = column_at(&map->world, check->x, check->z);
    if (check->json.out) {
        write_map_summary(&check->json, map);
        if (check->has_point)
            write_surfaces(&check->json, column);
        write_texts(&check->json, "warnings", warnings);
        return;
    }

    print_map_summary(&check->out, path, map);
    print_destinations(&check->out, map);
    if (check->has_point)
        print_surfaces(&check->out, column);
    for (size_t i = 0; i < warnings->count; i++) {
        print_plain(&check->out, "  warning: %s", warnings->items[i]);
        buffer_add_char(&check->out, '\n');
    }
}

/* A map that cannot be read does not keep the others from being checked. */
static void check_map(struct checking *check, const char *path)
{
    rtk_map map = {0};
    struct error error = {0};
    if (!load_map(path, &map, &error)) {
        check->verdict = verdict_worst(check->verdict, error.verdict);
        print_message("%s", error.message);
        if (check->json.out)
            write_text(&check->json, "error", error.message);
        return;
    }

    struct texts warnings = {0};
    inspect_start(&map, &warnings);
    inspect_destinations(&map, &warnings);
    report(check, path, &map, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        texts_add(&check->warnings, "%s: %s", path, warnings.items[i]);
    texts_free(&warnings);
    rtk_map_free(&map);
}

static void check_as_json(struct checking *check, const struct arguments *arguments)
{
    struct json_writer *json = &check->json;
    json->out = &check->out;
    write_object(json, NULL);
    write_array(json, "maps");
    for (size_t i = 0; i < arguments->operand_count; i++) {
        write_object(json, NULL);
        write_text(json, "path", arguments->operands[i]);
        check_map(check, arguments->operands[i]);
        write_end(json);
    }
    write_end(json);
    write_texts(json, "warnings", &check->warnings);
    write_end(json);
    buffer_add_char(&check->out, '\n');
}

static int run_check(const struct arguments *arguments, struct error *error)
{
    struct checking check = {.verdict = VERDICT_MATCH};
    const char *at = option_text(arguments, "at");
    if (at && !read_point(at, &check, error))
        return COMMAND_FAILED;

    if (arguments->json)
        check_as_json(&check, arguments);
    for (size_t i = 0; !arguments->json && i < arguments->operand_count; i++)
        check_map(&check, arguments->operands[i]);
    print_result(&check.out);

    if (check.warnings.count > 0 && option_given(arguments, "strict"))
        check.verdict = verdict_worst(check.verdict, VERDICT_FAILED);
    texts_free(&check.warnings);
    buffer_free(&check.out);
    return verdict_exit_code(check.verdict);
}

const struct command check_command = {
    .name = "check",
    .operands = "MAP...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Check that a skater can be put at a map's start and at each destination",
    .details =
        "It warns of a place with no ground within 10 m, from which a skater falls out of the "
        "world or can reach little, under the level's own ground, over an excluded surface "
        "or outside the play area. A damaged map makes it exit with 2.",
    .example = "retick-import check warehouse.rtmap --at 0,-12.5",
    .options = {check_options},
    .run = run_check,
};
