/* retick-import map */
#include "commands.h"
#include "inspection.h"
#include "level.h"
#include "map/file.h"
#include "output.h"
#include "start.h"
#include "text/message.h"

static const struct option_spec map_options[] = {
    {.name = "output",
     .argument = "FILE",
     .letter = 'o',
     .required = true,
     .help = "The map to write."},
    {.name = "collision",
     .argument = "GLOB",
     .repeats = true,
     .help = "Only these nodes are solid. By default all."},
    {.name = "surface",
     .argument = "GLOB=N",
     .repeats = true,
     .help = "These nodes have the category N, 0 to 31. By default 1."},
    {.name = "collides-with",
     .argument = "GLOB=GROUPS",
     .repeats = true,
     .help = "These nodes are solid only for some of " GROUP_NAMES "."},
    {.name = "play-area",
     .argument = "GLOB",
     .repeats = true,
     .help = "These nodes mark where a skater may come back."},
    {.name = "location",
     .argument = "NAME",
     .help = "Start at this empty node, if the level has no start."},
    {.name = "scale",
     .argument = "FACTOR",
     .help = "Meters for each unit of the level. By default 1, or what the file says."},
    {.name = "up",
     .argument = "AXIS",
     .help = "The level's up axis: x, y or z. By default y, or what the file says."},
    {0},
};

static void add_selectors(const struct arguments *arguments, const char *option, int purpose,
                          struct level_options *options)
{
    size_t place = 0;
    for (const char *glob; (glob = option_next(arguments, option, &place));)
        *APPEND(options->selectors, options->selector_count) =
            (struct selector){.purpose = purpose, .glob = copy_text(glob)};
}

static bool add_surfaces(const struct arguments *arguments, struct level_options *options,
                         struct error *error)
{
    size_t place = 0;
    for (const char *given; (given = option_next(arguments, "surface", &place));) {
        const char *equals = strrchr(given, '=');
        uint64_t category;
        if (!equals || !parse_natural(equals + 1, strlen(equals + 1), &category) ||
            category >= RTK_MAP_CATEGORIES)
            return fail(error, "--surface is '%s', but must be GLOB=N, with N from 0 to %d", given,
                        RTK_MAP_CATEGORIES - 1);

        *APPEND(options->selectors, options->selector_count) =
            (struct selector){.purpose = SELECT_SURFACE,
                              .glob = copy_span(given, (size_t)(equals - given)),
                              .category = (int)category};
    }
    return true;
}

static bool add_groups(const struct arguments *arguments, struct level_options *options,
                       struct error *error)
{
    size_t place = 0;
    for (const char *given; (given = option_next(arguments, "collides-with", &place));) {
        const char *equals = strrchr(given, '=');
        struct selector selector = {.purpose = SELECT_GROUPS};
        if (!equals || !parse_groups(equals + 1, &selector.hidden_from))
            return fail(
                error,
                "--collides-with is '%s', but must be GLOB=GROUPS, with some of " GROUP_NAMES,
                given);

        selector.glob = copy_span(given, (size_t)(equals - given));
        *APPEND(options->selectors, options->selector_count) = selector;
    }
    return true;
}

static bool read_options(const struct arguments *arguments, struct level_options *options,
                         struct error *error)
{
    add_selectors(arguments, "collision", SELECT_COLLISION, options);
    add_selectors(arguments, "play-area", SELECT_PLAY_AREA, options);
    const char *up = option_text(arguments, "up");
    if (up && !parse_up_axis(up, &options->units.up))
        return fail(error, "--up is '%s', but must be x, y or z", up);
    return add_surfaces(arguments, options, error) && add_groups(arguments, options, error) &&
           option_real(arguments, "scale", SMALLEST_SCALE, LARGEST_SCALE, &options->units.scale,
                       error);
}

static void write_report(struct buffer *out, const struct level *level)
{
    struct json_writer json = {.out = out};
    write_object(&json, NULL);
    write_map_summary(&json, &level->map);
    write_natural(&json, "rails", level->rails);
    write_array(&json, "shift");
    for (int axis = 0; axis < 3; axis++)
        write_double(&json, NULL, level->shift[axis]);
    write_end(&json);
    write_texts(&json, "warnings", &level->warnings);
    write_end(&json);
}

static void report(const struct arguments *arguments, const struct level *level)
{
    struct buffer out = {0};
    if (arguments->json) {
        write_report(&out, level);
        buffer_add_char(&out, '\n');
    } else {
        for (size_t i = 0; i < level->warnings.count; i++)
            print_message("%s: warning: %s", arguments->operands[0], level->warnings.items[i]);
        print_map_summary(&out, option_text(arguments, "output"), &level->map);
        if (level->rails)
            buffer_print(&out, "  the edges make %zu rail%s\n", level->rails,
                         level->rails == 1 ? "" : "s");
    }
    print_result(&out);
    buffer_free(&out);
}

static bool finish(const struct arguments *arguments, struct level *level, struct error *error)
{
    choose_start(level, option_text(arguments, "location"));
    inspect_start(&level->map, &level->warnings);

    rtk_byte_writer file = {0};
    rtk_map_write(&level->map, &file);
    bool written = write_output(option_text(arguments, "output"), &file, error);
    free(file.data);
    if (written)
        report(arguments, level);
    return written;
}

static int run_map(const struct arguments *arguments, struct error *error)
{
    struct level_options options = {0};
    struct level level = {0};
    bool done = read_options(arguments, &options, error) &&
                read_level(arguments->operands[0], &options, &level, error) &&
                finish(arguments, &level, error);

    level_free(&level);
    for (size_t i = 0; i < options.selector_count; i++)
        free(options.selectors[i].glob);
    free(options.selectors);
    return done ? 0 : COMMAND_FAILED;
}

const struct command map_command = {
    .name = "map",
    .operands = "LEVEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Turn a level (glTF, OBJ, or whatever else assimp reads) into a map",
    .details =
        "Lines become rails and ledges, and empty nodes become teleport destinations. A node "
        "named start or spawn is the start; without one, the importer finds a place. "
        "A glob applies to the nodes that it names and to all under them.",
    .example = "retick-import map warehouse.glb --collision '*_Col_*' -o warehouse.rtmap",
    .options = {map_options},
    .run = run_map,
};
