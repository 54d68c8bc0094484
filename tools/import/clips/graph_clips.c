/* The "clips" of a graph file: which part of which motion, and with what attributes. */
#include "animation/file.h"
#include "graph_file.h"

/* An end that was typed from a rounded length still means the end. */
#define ROUNDING 0.005f

struct point {
    float time, value;
};

struct named_curve {
    const char *name;
    rtk_curve curve;
};

static bool read_point(struct reading *reading, json_t *value, void *result)
{
    const float *pair = NULL;
    uint32_t count = 0;
    if (!read_value(reading, value, &(struct member){"", read_number, LIST_OF(pair, count)}) ||
        !rtk_linker_count(&reading->at, "numbers", count, 2, 2))
        return false;

    *(struct point *)result = (struct point){pair[0], pair[1]};
    return true;
}

static bool find_or_add_attribute(struct reading *reading, const char *name, uint32_t *index)
{
    uint32_t *count = &reading->set->attribute_count;
    *index = rtk_names_find(RTK_NAMES(reading->attributes, *count), name);
    if (*index != RTK_ABSENT)
        return true;
    if (!rtk_linker_count(&reading->at, "attributes", *count + 1, 0, RTK_MAX_ATTRIBUTES))
        return false;

    *index = (*count)++;
    reading->attributes[*index].name = name;
    return true;
}

/* One number, or a list of [time, value]. */
static bool read_curve(struct reading *reading, json_t *value, void *result)
{
    struct named_curve *named = result;
    struct point constant = {0};
    const struct point *points = &constant;
    uint32_t count = 1;
    struct member list = {"", read_point, LIST_OF(points, count)};
    if (json_is_array(value) ? !read_value(reading, value, &list)
                             : !read_number(reading, value, &constant.value))
        return false;

    float *times = pool_take(reading->pool, count, sizeof *times);
    float *values = pool_take(reading->pool, count, sizeof *values);
    for (uint32_t i = 0; i < count; i++) {
        times[i] = points[i].time;
        values[i] = points[i].value;
    }
    named->curve = (rtk_curve){.times = times, .values = values, .count = count};
    return find_or_add_attribute(reading, named->name, &named->curve.attribute);
}

/* If none is named: the only motion, or else the one that has the clip's name. */
static const struct motion *find_motion(struct reading *reading, const char *name, const char *clip)
{
    const struct motion_library *library = reading->library;
    rtk_names motions = RTK_NAMES(library->motions, (uint32_t)library->motion_count);
    uint32_t index = 0;
    if (!name && motions.count == 1)
        return library->motions;
    if (!rtk_linker_find(&reading->at, motions, "take", name ? name : clip, &index))
        return NULL;
    return &library->motions[index];
}

static bool cut_clip(struct reading *reading, const struct motion *motion, struct cut cut,
                     rtk_clip *clip)
{
    return motion_cut(motion, &reading->library->rig, cut, &reading->room, reading->pool, clip) ||
           rtk_linker_refuse(&reading->at,
                             "with \"%s\", keyframes times joints come to more than %d; cut "
                             "shorter clips with --graph",
                             clip->name, RTK_MAX_JOINT_POSES);
}

bool read_clip(struct reading *reading, json_t *value, void *result)
{
    rtk_clip *clip = result;
    const char *motion_name = NULL;
    const struct named_curve *named = NULL;
    float from = 0, to = NAN, turn = 0;
    bool in_place = false;
    clip->looping = true;

    const struct member members[] = {
        {"take", read_text, .result = &motion_name},
        {"from", read_number, .result = &from},
        {"to", read_number, .result = &to},
        {"loop", read_truth, .result = &clip->looping},
        {"in_place", read_truth, .result = &in_place},
        {"turn", read_number, .result = &turn},
        {"attributes", read_curve, TABLE_OF(named, clip->curve_count)},
    };
    if (!read_object(reading, value, members, COUNT_OF(members)))
        return false;

    rtk_curve *curves = pool_take(reading->pool, clip->curve_count, sizeof *curves);
    for (uint32_t i = 0; named && i < clip->curve_count; i++)
        curves[i] = named[i].curve;
    clip->curves = curves;

    const struct motion *motion = find_motion(reading, motion_name, clip->name);
    if (!motion)
        return false;
    float length = (float)motion->length;
    if (isnan(to) || (to > length && to <= length + ROUNDING))
        to = length;
    return rtk_linker_range(&reading->at, "to", to, 0, length) &&
           rtk_linker_range(&reading->at, "from", from, 0, to) &&
           cut_clip(reading, motion, (struct cut){from, to, turn, in_place}, clip);
}

bool use_whole_motions(struct reading *reading)
{
    const struct motion_library *library = reading->library;
    rtk_clip *clips = pool_take(reading->pool, library->motion_count, sizeof *clips);
    reading->set->clips = clips;
    reading->set->clip_count = (uint32_t)library->motion_count;

    for (size_t i = 0; i < library->motion_count; i++) {
        const struct motion *motion = &library->motions[i];
        clips[i] = (rtk_clip){.name = motion->name, .looping = true};
        if (!cut_clip(reading, motion, (struct cut){.to = motion->length}, &clips[i]))
            return false;
    }
    return true;
}
