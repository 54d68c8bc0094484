#include "names.h"

#include <inttypes.h>

/* A longer run of one step, as along a list, is given as its count. */
#define MOST_REPEATS 3

/* Of a path that still has more steps than this, only those at both ends are given. */
#define MOST_STEPS 8
#define STEPS_AT_END 2

/* A path, as it is put together. */
struct path {
    const struct comparison *comparison;
    enum side side;
    struct buffer text;
    const char *separator; /* before the next member: "." or "->" */
};

/* The C++ library's own members tell a user nothing: enemies._M_impl._M_start[3] is enemies[3]. */
static bool is_internal(const char *name)
{
    return !name || (name[0] == '_' && (name[1] == 'M' || name[1] == '_'));
}

static const struct data_member *member_at(const struct data_type *type, uint64_t offset,
                                           const struct data_member *bit_field)
{
    for (size_t i = 0; i < type->member_count; i++) {
        if (&type->members[i] == bit_field)
            return bit_field;
    }

    /* A class may keep members in the padding at the end of its base, so the latest counts. */
    const struct data_member *found = NULL;
    for (size_t i = 0; i < type->member_count; i++) {
        const struct data_member *member = &type->members[i];
        bool is_endless = member->type->kind == DATA_ARRAY && !member->type->count;
        bool is_empty = member->type->kind == DATA_STRUCT && !member->type->member_count;
        if (!member->bits && !is_empty && offset >= member->offset &&
            (offset - member->offset < member->type->size || is_endless) &&
            (!found || member->offset > found->offset))
            found = member;
    }
    return found;
}

/* Goes down to the value at an offset, or to the first of `size` bytes or fewer that starts there.
 */
static void descend(struct path *path, const struct data_type *type, uint64_t offset, uint64_t size,
                    const struct data_member *bit_field)
{
    while (offset > 0 || type->size > size || type->size == 0 ||
           (size <= sizeof size && type->members)) {
        const struct data_member *member = member_at(type, offset, bit_field);
        if (type->kind == DATA_ARRAY && type->element->size) {
            type = type->element;
            buffer_print(&path->text, "[%" PRIu64 "]", offset / type->size);
            offset %= type->size;
            path->separator = ".";
        } else if (member) {
            if (!is_internal(member->name)) {
                buffer_print(&path->text, "%s%s", path->separator, member->name);
                path->separator = ".";
            }
            offset -= member->offset;
            type = member->type;
        } else {
            break;
        }
    }
    if (offset > 0)
        buffer_print(&path->text, " + %" PRIu64 " bytes", offset);
}

static void add_place_in(struct path *path, const struct object *object, uint64_t address,
                         uint64_t size, const struct data_member *bit_field)
{
    uint64_t offset = address - object->addresses[path->side];
    const struct data_type *type = object->shape ? object->shape->types[path->side] : NULL;
    bool is_past = type && offset >= object->counts[path->side] * type->size;
    if (!type || (is_past && type->has_pointers && !is_open_ended(type))) {
        if (offset > 0 || object->reach != REACH_GLOBAL)
            buffer_print(&path->text, " + %" PRIu64 " bytes", offset);
        return;
    }

    bool is_whole = object->reach == REACH_GLOBAL || is_open_ended(type);
    if (!is_whole && (object->is_array || is_past || !type->members)) {
        buffer_print(&path->text, "[%" PRIu64 "]", offset / type->size);
        offset %= type->size;
        path->separator = ".";
    }
    descend(path, type, offset, size, bit_field);
}

static void add_block(struct path *path, const struct area *block)
{
    const struct memory *memory = &path->comparison->memories[path->side];
    struct source_lines lines = {0};
    build_lines(memory->build, &memory->placement, block->site, &lines);
    const struct source_line *line = lines.count ? &lines.items[lines.count - 1] : NULL;

    buffer_print(&path->text, "(block of %" PRIu64 " bytes", block->size);
    if (line && line->function)
        buffer_print(&path->text, " from %s", line->function);
    if (line && line->file)
        buffer_print(&path->text, ", %s:%d", basename(line->file), line->line);
    buffer_add_char(&path->text, ')');
    free(lines.items);
}

static void add_root(struct path *path, const struct object *root)
{
    const struct area *area = root->areas[path->side];
    path->separator = area->symbol ? "." : "->";
    if (area->symbol)
        buffer_add_text(&path->text, area->symbol->name);
    else if (root->reach == REACH_STATE)
        buffer_add_text(&path->text, "game");
    else
        add_block(path, area);
}

static bool is_node(const struct object *object, enum side side)
{
    const char *name = object->shape ? object->shape->types[side]->name : NULL;
    return name && name[0] == '_' && strstr(name, "_node");
}

static bool is_list_node(const struct path *path, const struct object *object)
{
    const struct shape *previous = path->comparison->objects[object->parent].shape;
    return object->reach == REACH_POINTER && previous &&
           previous->name_hash == object->shape->name_hash && object->shape->member_count > 0;
}

/* From an object's parent to the object. */
static void add_step(struct path *path, const struct object *object)
{
    const struct object *parent = &path->comparison->objects[object->parent];
    enum side side = path->side;
    uint64_t size = object->reach == REACH_BYTES ? object->limits[side] - object->addresses[side]
                                                 : sizeof(uint64_t);

    /* Nodes that lie side by side in the game's own allocator pass for an array. */
    const struct data_type *type = parent->shape ? parent->shape->types[side] : NULL;
    uint64_t offset = object->links[side] - parent->addresses[side];
    if (type && is_list_node(path, parent) && parent->is_guessed && offset < type->size)
        descend(path, type, offset, size, NULL);
    else
        add_place_in(path, parent, object->links[side], size, NULL);
    path->separator = "->";
    if (is_node(object, side)) {
        if (!is_node(parent, side))
            buffer_add_text(&path->text, "[...]");
        path->separator = ".";
    }
}

/* Equal steps, one after another. */
struct repeat {
    char *step;
    size_t count;
};

/* It takes over the step. */
static void add_to_repeats(struct repeat **repeats, size_t *count, char *step)
{
    struct repeat *last = *count ? &(*repeats)[*count - 1] : NULL;
    if (step[0] && !(last && strcmp(last->step, step) == 0)) {
        *APPEND(*repeats, *count) = (struct repeat){step, 1};
        return;
    }
    if (step[0])
        last->count++;
    free(step);
}

static void print_repeats(struct buffer *text, const struct repeat *repeats, size_t count)
{
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        if (count > MOST_STEPS && i >= STEPS_AT_END && i + STEPS_AT_END < count) {
            left_out += repeats[i].count;
            continue;
        }
        if (left_out)
            buffer_print(text, "->{%zu more}", left_out);
        left_out = 0;

        bool is_long = repeats[i].count > MOST_REPEATS;
        for (size_t k = 0; k < (is_long ? 1 : repeats[i].count); k++)
            buffer_add_text(text, repeats[i].step);
        if (is_long)
            buffer_print(text, "{%zu times}", repeats[i].count);
    }
}

static void add_object(struct path *path, const struct object *object)
{
    const struct object *objects = path->comparison->objects;
    size_t *chain = NULL, depth = 0;
    for (; object->reach == REACH_POINTER || object->reach == REACH_BYTES;
         object = &objects[object->parent])
        *APPEND(chain, depth) = (size_t)(object - objects);
    add_root(path, object);

    struct buffer *text = &path->text;
    struct repeat *repeats = NULL;
    size_t count = 0, start = text->size;
    while (depth > 0) {
        add_step(path, &objects[chain[--depth]]);
        add_to_repeats(&repeats, &count, copy_span((char *)text->data + start, text->size - start));
        text->size = start;
    }

    print_repeats(text, repeats, count);
    while (count > 0)
        free(repeats[--count].step);
    free(repeats);
    free(chain);
}

char *change_name(const struct comparison *comparison, const struct change *change)
{
    const struct change_side *own = &change->sides[AFTER];
    const struct object *object = &comparison->objects[change->object];
    struct path path = {.comparison = comparison, .side = AFTER};
    add_object(&path, object);
    add_place_in(&path, object, own->container ? own->container : own->address,
                 own->container ? sizeof(uint64_t) : own->size, own->bit_field);
    if (change->kind == CHANGE_LENGTH)
        buffer_print(&path.text, "%ssize()", path.separator);
    return buffer_text(&path.text);
}

static void describe_pointer(struct path *path, const struct change_side *pointer)
{
    const struct memory *memory = &path->comparison->memories[path->side];
    const struct area *area = memory_area_at(memory, pointer->word);
    const struct object *object = comparison_object_at(path->comparison, path->side, pointer->word);
    const struct data_type *target = pointer->type ? data_target(pointer->type) : NULL;
    char *text = target && target->kind == DATA_CHAR ? memory_text(memory, pointer->word) : NULL;

    if (!pointer->word) {
        buffer_add_text(&path->text, "NULL");
    } else if (text) {
        buffer_print(&path->text, "\"%s\"", text);
    } else if (object) {
        bool is_pointed_to = object->reach != REACH_GLOBAL && !object->is_array &&
                             pointer->word == object->addresses[path->side];
        buffer_add_text(&path->text, is_pointed_to ? "" : "&");
        add_object(path, object);
        if (!is_pointed_to)
            add_place_in(path, object, pointer->word,
                         target && target->size ? target->size : UINT64_MAX, NULL);
    } else if (area && area->symbol) {
        struct source_lines lines = {0};
        if (area->symbol->is_code)
            build_lines(memory->build, &memory->placement, area->start, &lines);
        const char *function = lines.count ? lines.items[lines.count - 1].function : NULL;
        buffer_add_text(&path->text, function ? function : area->symbol->name);
        free(lines.items);
    } else if (area) {
        add_block(path, area);
    } else {
        buffer_print(&path->text, "0x%" PRIx64, pointer->word);
    }
    free(text);
}

struct value change_value(const struct comparison *comparison, const struct change *change,
                          enum side side)
{
    const struct change_side *own = &change->sides[side];
    const struct memory *memory = &comparison->memories[side];
    struct path path = {.comparison = comparison, .side = side};
    struct value value;

    if (change->kind == CHANGE_NUMBER) {
        value = change_number(own, own->word);
    } else if (change->kind == CHANGE_LENGTH) {
        uint64_t bytes = own->word - memory_word(memory, own->container);
        value = (struct value){VALUE_UNSIGNED, .natural = bytes / own->type->size};
    } else if (change->kind == CHANGE_TEXT) {
        char *text = memory_text(memory, memory_word(memory, own->container));
        buffer_add_text(&path.text, text);
        value = value_of_text(buffer_text(&path.text));
        free(text);
    } else {
        describe_pointer(&path, own);
        value = value_of_text(buffer_text(&path.text));
    }

    struct value copy = value_copy(&value);
    buffer_free(&path.text);
    return copy;
}
