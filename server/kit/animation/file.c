/* Each part of the format is described once, by a function that either writes or reads it. A list
 * is its count and then its items; a text is its length and then its bytes; all is little-endian.
 */
#include "animation/file.h"

#include <stdlib.h>

const rtk_file_kind rtk_animation_file = {"RTKANIM\n", 1, "animation file", "retick-import clips"};

/* An item takes at least 4 bytes, so a count cannot claim much more than the file holds. */
enum {
    SMALLEST_ITEM = 4,
    LARGEST_ITEM = 128,
    POSE_BYTES = 40,
};

typedef struct stream {
    rtk_byte_writer *writer; /* NULL when reading */
    rtk_byte_reader reader;
    rtk_arena *arena;
    bool out_of_memory;
    uint32_t joint_count;
} stream;

/* Writes the item, or reads into it. It is given a copy when writing, so that it may assign. */
typedef void transfer(stream *file, void *item);

static void *take_memory(stream *file, size_t count, size_t size)
{
    void *memory = rtk_arena_take(file->arena, count, size);
    file->out_of_memory |= !memory;
    return memory;
}

static void integer(stream *file, uint32_t *value)
{
    if (file->writer)
        rtk_append_u32(file->writer, *value);
    else
        *value = rtk_take_u32(&file->reader);
}

static void number(stream *file, void *item)
{
    float *value = item;
    if (file->writer)
        rtk_append_f32(file->writer, *value);
    else
        *value = rtk_take_f32(&file->reader);
}

static bool flag(stream *file, bool value)
{
    uint32_t word = value;
    integer(file, &word);
    return word != 0;
}

static void vector(stream *file, rtk_vec3 *value)
{
    number(file, &value->x);
    number(file, &value->y);
    number(file, &value->z);
}

static void text(stream *file, void *item)
{
    const char **value = item;
    if (file->writer) {
        rtk_append_text(file->writer, *value);
        return;
    }

    uint32_t length = rtk_take_count(&file->reader, 1);
    const uint8_t *bytes = rtk_take_bytes(&file->reader, length);
    char *copy = take_memory(file, (size_t)length + 1, 1);
    *value = copy && bytes ? memcpy(copy, bytes, length) : "";
}

static void optional_text(stream *file, const char **value)
{
    if (flag(file, *value != NULL))
        text(file, value);
}

/* An array whose count is known. Returns the items: when reading, new ones. */
static const void *array(stream *file, const void *items, size_t count, size_t size, transfer *each)
{
    if (file->writer) {
        max_align_t copy[LARGEST_ITEM / sizeof(max_align_t)];
        for (size_t i = 0; i < count; i++)
            each(file, memcpy(copy, (const char *)items + i * size, size));
        return items;
    }

    char *read = take_memory(file, count, size);
    for (size_t i = 0; read && i < count && !file->reader.overrun; i++)
        each(file, read + i * size);
    return read;
}

static void count_of(stream *file, uint32_t *count, size_t item_bytes)
{
    if (file->writer)
        rtk_append_u32(file->writer, *count);
    else
        *count = rtk_take_count(&file->reader, item_bytes);
}

#define LIST(file, items, count, each)                                  \
    do {                                                                \
        _Static_assert(sizeof *(items) <= LARGEST_ITEM, "see array()"); \
        count_of(file, &(count), SMALLEST_ITEM);                        \
        (items) = array(file, items, count, sizeof *(items), each);     \
    } while (0)

static void joint(stream *file, void *item)
{
    rtk_skeleton_joint *it = item;
    text(file, &it->name);
    integer(file, (uint32_t *)&it->parent);
    integer(file, &it->opposite);
    vector(file, &it->offset);
}

static void attribute(stream *file, void *item)
{
    rtk_attribute *it = item;
    text(file, &it->name);
    integer(file, &it->opposite);
}

static void joint_pose(stream *file, void *item)
{
    rtk_joint_pose *it = item;
    number(file, &it->rotation.x);
    number(file, &it->rotation.y);
    number(file, &it->rotation.z);
    number(file, &it->rotation.w);
    vector(file, &it->translation);
    vector(file, &it->scale);
}

static void curve(stream *file, void *item)
{
    rtk_curve *it = item;
    integer(file, &it->attribute);
    LIST(file, it->times, it->count, number);
    it->values = array(file, it->values, it->count, sizeof(float), number);
}

static void clip(stream *file, void *item)
{
    rtk_clip *it = item;
    text(file, &it->name);
    number(file, &it->length);
    it->looping = flag(file, it->looping);

    size_t joints = file->joint_count;
    count_of(file, &it->keyframe_count, sizeof(float) + joints * POSE_BYTES);
    it->times = array(file, it->times, it->keyframe_count, sizeof(float), number);
    it->poses = array(file, it->poses, it->keyframe_count * joints, sizeof *it->poses, joint_pose);
    LIST(file, it->curves, it->curve_count, curve);
}

static void child(stream *file, void *item)
{
    rtk_child_source *it = item;
    text(file, &it->tree);
    for (int axis = 0; axis < RTK_MAX_DIMENSIONS; axis++)
        number(file, &it->point[axis]);
}

static void simplex(stream *file, void *item)
{
    rtk_simplex_source *it = item;
    for (int corner = 0; corner < RTK_MAX_CORNERS; corner++)
        integer(file, &it->children[corner]);
}

static void tree(stream *file, void *item)
{
    rtk_tree_source *it = item;
    text(file, &it->name);
    text(file, &it->type);
    LIST(file, it->parameters, it->parameter_count, text);
    LIST(file, it->children, it->child_count, child);
    LIST(file, it->simplices, it->simplex_count, simplex);
}

static void argument(stream *file, void *item)
{
    rtk_argument_source *it = item;
    text(file, &it->name);
    optional_text(file, &it->text);
    number(file, &it->number);
}

static void action(stream *file, void *item)
{
    rtk_action_source *it = item;
    text(file, &it->behavior);
    LIST(file, it->arguments, it->argument_count, argument);
}

static void transition(stream *file, void *item)
{
    rtk_transition_source *it = item;
    text(file, &it->target);
    number(file, &it->fade);
    LIST(file, it->conditions, it->condition_count, text);
}

static void state(stream *file, void *item)
{
    rtk_state_source *it = item;
    text(file, &it->name);
    LIST(file, it->actions, it->action_count, action);
    LIST(file, it->transitions, it->transition_count, transition);
}

static void place(stream *file, void *item)
{
    rtk_place *it = item;
    text(file, &it->path);
    integer(file, &it->line);
}

static void whole_set(stream *file, rtk_animation_source *set)
{
    LIST(file, set->skeleton.joints, set->skeleton.count, joint);
    file->joint_count = set->skeleton.count;
    LIST(file, set->attributes, set->attribute_count, attribute);
    LIST(file, set->clips, set->clip_count, clip);

    LIST(file, set->parameters, set->parameter_count, text);
    LIST(file, set->trees, set->tree_count, tree);
    text(file, &set->start);
    LIST(file, set->states, set->state_count, state);
    LIST(file, set->transitions, set->transition_count, transition);

    optional_text(file, &set->graph_file);
    LIST(file, set->places, set->place_count, place);
}

void rtk_animation_write(const rtk_animation_source *source, rtk_byte_writer *writer)
{
    stream file = {.writer = writer};
    rtk_animation_source copy = *source;
    rtk_envelope_begin(writer, &rtk_animation_file);
    whole_set(&file, &copy);
    rtk_envelope_seal(writer);
}

static bool read_set(const void *data, size_t size, rtk_arena *arena, rtk_animation_source *set,
                     rtk_refusal *refusal)
{
    stream file = {.arena = arena};
    if (size > RTK_MAX_ANIMATION_FILE_SIZE)
        return rtk_refuse(refusal, "the file has %zu bytes, but an animation file has at most %d",
                          size, RTK_MAX_ANIMATION_FILE_SIZE);
    if (!rtk_envelope_open(&rtk_animation_file, data, size, &file.reader, refusal))
        return false;

    if (set)
        whole_set(&file, set);
    if (!set || file.out_of_memory)
        return rtk_refuse(refusal, "out of memory");
    if (file.reader.overrun || file.reader.left > 0)
        return rtk_refuse(refusal, "the animation file is damaged: its parts do not add up");
    return true;
}

const rtk_animation_source *rtk_animation_read(const void *data, size_t size, rtk_arena *arena,
                                               rtk_refusal *refusal)
{
    rtk_animation_source *set = rtk_arena_take(arena, 1, sizeof *set);
    return read_set(data, size, arena, set, refusal) ? set : NULL;
}
