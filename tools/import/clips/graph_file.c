#include "graph_file.h"

#include <string.h>

#include "animation/file.h"
#include "core/buffer.h"
#include "files/sources.h"
#include "names.h"
#include "parse/decode.h"
#include "places.h"

enum {
    LARGEST_GRAPH_FILE = 1 << 20
};

static void pair_joints(rtk_skeleton_joint *joints, uint32_t a, uint32_t b)
{
    joints[joints[a].opposite].opposite = joints[a].opposite;
    joints[joints[b].opposite].opposite = joints[b].opposite;
    joints[a].opposite = b;
    joints[b].opposite = a;
}

static bool read_joint(struct reading *reading, json_t *value, void *result)
{
    const struct rig *rig = &reading->library->rig;
    const char *name = NULL;
    return read_text(reading, value, &name) &&
           rtk_linker_find(&reading->at, RTK_NAMES(rig->joints, rig->count), "joint", name, result);
}

/* Two opposite joints. There is nothing to keep but the pairing. */
static bool read_pair(struct reading *reading, json_t *value, void *unused)
{
    (void)unused;
    const uint32_t *pair = NULL;
    uint32_t count = 0;
    if (!read_value(reading, value, &(struct member){"", read_joint, LIST_OF(pair, count)}) ||
        !rtk_linker_count(&reading->at, "joints", count, 2, 2))
        return false;

    pair_joints(reading->library->rig.joints, pair[0], pair[1]);
    return true;
}

static bool read_graph(struct reading *reading, json_t *graph)
{
    rtk_animation_source *set = reading->set;
    const char *pairs;
    uint32_t pair_count;
    const struct member members[] = {
        {"mirror", read_pair, LIST_OF(pairs, pair_count)},
        {"clips", read_clip, TABLE_OF(set->clips, set->clip_count)},
        {"parameters", read_text, LIST_OF(set->parameters, set->parameter_count)},
        {"trees", read_tree, TABLE_OF(set->trees, set->tree_count)},
        {"start", read_text, .result = &set->start},
        {"states", read_state, TABLE_OF(set->states, set->state_count), .required = true},
        {"transitions", read_transition, LIST_OF(set->transitions, set->transition_count)},
    };
    if (!read_object(reading, graph, members, COUNT_OF(members)))
        return false;

    if (!set->start && set->state_count > 1)
        return rtk_linker_refuse(&reading->at, "\"start\" must say which state comes first");
    if (!set->start)
        set->start = set->state_count ? set->states[0].name : "";
    return set->clips || use_whole_motions(reading);
}

static void finish_attributes(struct reading *reading)
{
    uint32_t count = reading->set->attribute_count;
    rtk_attribute *attributes = pool_take(reading->pool, count, sizeof *attributes);
    for (uint32_t i = 0; i < count; i++) {
        attributes[i].name = reading->attributes[i].name;
        attributes[i].opposite = opposite_by_name(RTK_NAMES(reading->attributes, count), i);
    }
    reading->set->attributes = attributes;
}

static char *read_text_file(const char *path, struct error *error)
{
    struct buffer bytes = {0};
    char *text = NULL;
    source_remember(path);
    if (buffer_read_file(&bytes, path, LARGEST_GRAPH_FILE, error)) {
        const char *problem = NULL;
        text = rtk_text_decode(buffer_text(&bytes), bytes.size, NULL, &problem);
        if (!text)
            error_set(error, VERDICT_ERROR, "%s: %s", path, problem);
    }
    buffer_free(&bytes);
    return text;
}

static json_t *load_graph(const char *path, struct pool *pool, rtk_animation_source *set,
                          struct error *error)
{
    char *text = read_text_file(path, error);
    if (!text)
        return NULL;

    json_error_t problem;
    json_t *graph = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (graph)
        find_places(text, pool, set);
    else
        error_set(error, VERDICT_ERROR, "%s:%d:%d: %s", path, problem.line, problem.column,
                  problem.text);
    free(text);

    /* Without its folder, so that the same input gives the same bytes anywhere. */
    set->graph_file = basename(path);
    return graph;
}

static json_t *simplest_graph(const char *clip)
{
    return json_pack("{s:{s:{s:[{s:s,s:s}]}}}", "states", "play", "behaviors", "do", "play", "tree",
                     clip);
}

bool make_set(const char *graph_path, struct motion_library *library, struct pool *pool,
              rtk_animation_source *set, struct error *error)
{
    *set = (rtk_animation_source){.skeleton = {library->rig.joints, library->rig.count}};
    json_t *graph = graph_path ? load_graph(graph_path, pool, set, error)
                               : simplest_graph(library->motions[0].name);
    if (!graph)
        return graph_path ? false : fail(error, "out of memory");

    rtk_refusal refusal;
    struct reading reading = {.at = {.source = set, .refusal = &refusal},
                              .pool = pool,
                              .library = library,
                              .set = set,
                              .room = RTK_MAX_JOINT_POSES};
    bool read = read_graph(&reading, graph);
    json_decref(graph);
    finish_attributes(&reading);
    return (read && rtk_animation_check(set, &refusal)) || fail(error, "%s", refusal.reason);
}
