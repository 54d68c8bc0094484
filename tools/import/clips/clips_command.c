/* retick-import clips */
#include <strings.h>

#include "../commands.h"
#include "../output.h"
#include "animation/file.h"
#include "graph_file.h"
#include "text/escape.h"
#include "text/json_writer.h"
#include "text/message.h"

#define SMALLEST_SCALE 1e-6
#define LARGEST_SCALE 1e6

/* A skeleton outside this range, in meters, is most likely in another unit. */
#define SHORTEST_PERSON 0.5f
#define TALLEST_PERSON 3.0f
#define USUAL_HEIGHT 1.7f

static const struct option_spec clips_options[] = {
    {.name = "output",
     .argument = "FILE",
     .letter = 'o',
     .required = true,
     .help = "The animation file to write."},
    {.name = "graph",
     .argument = "FILE",
     .help = "The motion graph, as JSON. By default, the first clip loops."},
    {.name = "scale",
     .argument = "FACTOR",
     .help = "Meters for each unit of the motion. By default 1, or what an FBX file says."},
    {.name = "up",
     .argument = "AXIS",
     .help = "The motion's up axis: y or z. By default y, or what an FBX file says."},
    {0},
};

static bool read_units(const struct arguments *arguments, struct motion_units *units,
                       struct error *error)
{
    double scale = 1;
    if (!option_real(arguments, "scale", SMALLEST_SCALE, LARGEST_SCALE, &scale, error))
        return false;

    const char *up = option_text(arguments, "up");
    *units = (struct motion_units){
        .transform = {RTK_NO_ROTATION, RTK_ZERO, rtk_scale(RTK_UNIT_SCALE, (float)scale)},
        .scale_is_stated = option_given(arguments, "scale"),
        .up_is_stated = up != NULL,
    };
    if (!up || strcasecmp(up, "y") == 0)
        return true;
    units->transform.rotation = rtk_quat_between(RTK_AXIS_Z, RTK_AXIS_Y);
    return strcasecmp(up, "z") == 0 || fail(error, "--up is '%s', but must be y or z", up);
}

static bool read_library(const struct arguments *arguments, struct motion_units units,
                         struct motion_library *library, struct pool *pool, struct error *error)
{
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!motion_library_add_file(library, arguments->operands[i], units, pool, error))
            return false;
    }
    return library->motion_count > 0 ||
           fail(error, "%s has a skeleton, but no animation of it", arguments->operands[0]);
}

static bool write_set(const struct arguments *arguments, const rtk_animation_source *set,
                      struct error *error)
{
    rtk_byte_writer file = {0};
    rtk_animation_write(set, &file);
    bool written = write_output(option_text(arguments, "output"), &file, error);
    free(file.data);
    return written;
}

static void find_warnings(const struct motion_library *library, struct texts *warnings)
{
    float height = motion_library_height(library);
    if (height > 0 && (height < SHORTEST_PERSON || height > TALLEST_PERSON))
        texts_add(warnings, "the skeleton is %.3g m tall; for a person, try --scale %.2g", height,
                  library->scale * USUAL_HEIGHT / height);

    const char *stretched = motion_library_stretched_joint(library);
    if (stretched)
        texts_add(warnings,
                  "%s is not scaled alike along all axes, so the joints below it may be "
                  "out of place",
                  stretched);
}

static void write_report(struct buffer *out, const rtk_animation_source *set, float height,
                         const struct texts *warnings)
{
    struct json_writer json = {.out = out};
    write_object(&json, NULL);
    write_array(&json, "joints");
    for (uint32_t i = 0; i < set->skeleton.count; i++)
        write_text(&json, NULL, set->skeleton.joints[i].name);
    write_end(&json);
    write_float(&json, "height", height);

    write_array(&json, "clips");
    for (const rtk_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++) {
        write_object(&json, NULL);
        write_text(&json, "name", clip->name);
        write_float(&json, "length", clip->length);
        write_natural(&json, "keyframes", clip->keyframe_count);
        write_end(&json);
    }
    write_end(&json);

    write_natural(&json, "trees", set->tree_count);
    write_natural(&json, "states", set->state_count);
    write_texts(&json, "warnings", warnings);
    write_end(&json);
    buffer_add_char(out, '\n');
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void print_report(struct buffer *out, const char *path, const rtk_animation_source *set,
                         float height)
{
    print_plain(out, "%s: %u joint%s, %.3g m tall; %u tree%s, %u state%s", path,
                set->skeleton.count, plural(set->skeleton.count), height, set->tree_count,
                plural(set->tree_count), set->state_count, plural(set->state_count));
    buffer_add_char(out, '\n');

    for (const rtk_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++) {
        print_plain(out, "  %-20s %7.2f s, %u keyframe%s", clip->name, clip->length,
                    clip->keyframe_count, plural(clip->keyframe_count));
        buffer_add_char(out, '\n');
    }
}

static void report(const struct arguments *arguments, const struct motion_library *library,
                   const rtk_animation_source *set)
{
    struct texts warnings = {0};
    struct buffer out = {0};
    find_warnings(library, &warnings);

    if (arguments->json) {
        write_report(&out, set, motion_library_height(library), &warnings);
    } else {
        for (size_t i = 0; i < warnings.count; i++)
            print_message("%s: warning: %s", arguments->operands[0], warnings.items[i]);
        print_report(&out, option_text(arguments, "output"), set, motion_library_height(library));
    }
    print_result(&out);
    buffer_free(&out);
    texts_free(&warnings);
}

static int run_clips(const struct arguments *arguments, struct error *error)
{
    struct motion_library library = {0};
    struct pool pool = {0};
    struct motion_units units;
    rtk_animation_source set;

    bool done = read_units(arguments, &units, error) &&
                read_library(arguments, units, &library, &pool, error) &&
                make_set(option_text(arguments, "graph"), &library, &pool, &set, error) &&
                write_set(arguments, &set, error);
    if (done)
        report(arguments, &library, &set);

    motion_library_free(&library);
    pool_free(&pool);
    return done ? 0 : COMMAND_FAILED;
}

const struct command clips_command = {
    .name = "clips",
    .operands = "MOTION...",
    .min_operands = 1,
    .max_operands = RTK_MAX_CLIPS,
    .summary = "Pack a skeleton and its clips (BVH, glTF or FBX) with a motion graph",
    .details = "The skeleton is the first file's; the others add animations of the same joints. "
               "The graph is checked here, all but the inputs and behaviors that only the game "
               "knows. The game checks those as it starts, with --set animation=FILE.",
    .example = "retick-import clips walk.bvh run.bvh --scale 0.01 --graph graph.json -o me.rtanim",
    .options = {clips_options},
    .run = run_clips,
};
