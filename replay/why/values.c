/* Compares the values of one object in both runs. */
#include <limits.h>

#include "walk.h"

/* Programs, libraries and stacks lie above this, as does the probe's own heap. */
#define LOWEST_LIBRARY (UINT64_C(1) << 45)

enum {
    WORD = sizeof(uint64_t),
    SMALLEST_POOL = 256, /* an array of so many bytes may hold objects of the game's allocator */
    SKIPPED_AT_ONCE = 512,
};

/* A value within an object. */
struct value_pair {
    size_t object;
    uint64_t addresses[SIDES];
    const uint8_t *bytes[SIDES];
    uint64_t group;
    bool is_unsure; /* of its type, as in a union */
};

static const struct memory *memory_of(const struct walk *walk, int side)
{
    return &walk->comparison->memories[side];
}

void walk_mark(struct walk *walk, enum side side, uint64_t address, uint64_t size, bool covered)
{
    const uint8_t *bytes = memory_at(memory_of(walk, side), address, size);
    if (bytes)
        memset(memory_marks(memory_of(walk, side), bytes), covered ? MARK_COVERED : 0, size);
}

void walk_add_change(struct walk *walk, const struct change *change)
{
    struct comparison *comparison = walk->comparison;
    const struct change_side *side = &change->sides[BEFORE];
    const uint8_t *bytes = memory_at(memory_of(walk, BEFORE), side->address, 1);
    uint8_t *mark = bytes ? memory_marks(memory_of(walk, BEFORE), bytes) : NULL;
    if (!mark || ((*mark & MARK_CHANGED) && !side->bit_field) ||
        comparison->change_count == MOST_CHANGES)
        return;

    *mark |= MARK_CHANGED;
    *APPEND(comparison->changes, comparison->change_count) = *change;
}

static struct value_pair move_on(struct value_pair pair, uint64_t before, uint64_t after)
{
    pair.addresses[BEFORE] += before;
    pair.addresses[AFTER] += after;
    pair.bytes[BEFORE] += before;
    pair.bytes[AFTER] += after;
    return pair;
}

/* Without a shape, it is of that many bytes. */
static struct change change_at(enum change_kind kind, const struct value_pair *pair,
                               const struct shape *shape, uint8_t size)
{
    struct change change = {.kind = kind, .object = pair->object, .group = pair->group};
    for (int side = 0; side < SIDES; side++) {
        struct change_side *own = &change.sides[side];
        own->address = pair->addresses[side];
        own->type = shape ? shape->types[side] : NULL;
        own->size = shape ? (uint8_t)own->type->size : size;
        memcpy(&own->word, pair->bytes[side], own->size);
    }
    return change;
}

/* Two small numbers side by side may well lie within a large mapping, such as a sanitizer's. */
static bool looks_like_address(const struct memory *memory, uint64_t word)
{
    return word > UINT32_MAX &&
           (memory_area_at(memory, word) || placement_find(&memory->placement, word) >= 0 ||
            (word >= LOWEST_LIBRARY && memory_mapping_at(memory, word)));
}

/* True if the word that a pair lies in is an address in both runs, and is now taken for that. */
static bool meet_as_pointer(struct walk *walk, const struct value_pair *pair)
{
    uint64_t within = pair->addresses[BEFORE] % WORD;
    struct change change = {.kind = CHANGE_POINTER, .object = pair->object, .group = pair->group};
    for (int side = 0; side < SIDES; side++) {
        uint64_t address = pair->addresses[side] - within;
        uint64_t word = memory_word(memory_of(walk, side), address);
        if (!looks_like_address(memory_of(walk, side), word))
            return false;
        change.sides[side] = (struct change_side){.address = address, .size = WORD, .word = word};
    }
    *APPEND(walk->met.items, walk->met.count) = (struct link_pair){.change = change};
    return true;
}

static void compare_number(struct walk *walk, const struct value_pair *pair,
                           const struct shape *shape, const struct member_shape *member)
{
    struct change change = change_at(CHANGE_NUMBER, pair, member ? NULL : shape, 1);
    struct value values[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct change_side *own = &change.sides[side];
        if (member && member->members[side]->bits) {
            own->bit_field = member->members[side];
            unsigned size = (own->bit_field->first_bit + own->bit_field->bits - 1) / CHAR_BIT + 1;
            own->size = size < WORD ? size : WORD;
        } else {
            own->size = (uint8_t)shape->types[side]->size;
        }
        own->type = shape->types[side];
        memcpy(&own->word, pair->bytes[side], own->size);
        values[side] = change_number(own, own->word);
    }

    /* An enumerator may have been renamed, or given another number. */
    if (values[BEFORE].label && values[AFTER].label && !shape->is_identical &&
        values[BEFORE].integer == values[AFTER].integer)
        return;
    if (value_equal(&values[BEFORE], &values[AFTER]))
        return;
    if ((!pair->is_unsure && change.sides[BEFORE].size < WORD) || !meet_as_pointer(walk, pair))
        walk_add_change(walk, &change);
}

/* Most pointers are equal, and lead to an object that is known. This drops them at little cost. */
static bool leads_nowhere_new(const struct walk *walk, const struct value_pair *pair,
                              const struct shape *target)
{
    const struct memory *memory = memory_of(walk, BEFORE);
    uint64_t address, size = target ? target->types[BEFORE]->size : 0;
    memcpy(&address, pair->bytes[BEFORE], WORD);
    if (!address || walk->has_moved_things || !size ||
        placement_find(&memory->placement, address) >= 0)
        return !address;

    const uint8_t *bytes = memory_at(memory, address, size);
    return bytes && memory_marks(memory, bytes)[0] && memory_marks(memory, bytes)[size - 1];
}

static void compare_pointer(struct walk *walk, const struct value_pair *pair, struct shape *shape,
                            bool is_in_union)
{
    struct shape *target = is_in_union ? NULL : shape_target(&walk->comparison->shapes, shape);
    if (memcmp(pair->bytes[BEFORE], pair->bytes[AFTER], WORD) == 0 &&
        leads_nowhere_new(walk, pair, target))
        return;

    struct change change = change_at(CHANGE_POINTER, pair, shape, 0);
    const struct object *object = &walk->comparison->objects[pair->object];
    *APPEND(walk->met.items, walk->met.count) = (struct link_pair){
        change,
        target,
        .is_bare = object->reach == REACH_GLOBAL && object->shape == shape,
    };
}

static void compare_vector(struct walk *walk, const struct value_pair *pair, struct shape *shape)
{
    struct value_pair end = move_on(*pair, WORD, WORD);
    struct change length = change_at(CHANGE_LENGTH, &end, NULL, WORD);
    struct link_pair link = {change_at(CHANGE_POINTER, pair, NULL, WORD),
                             shape_target(&walk->comparison->shapes, shape), .is_vector = true};
    for (int side = 0; side < SIDES; side++) {
        const struct data_type *element = link.target->types[side];
        if (!element->size)
            return;
        link.counts[side] =
            (length.sides[side].word - link.change.sides[side].word) / element->size;
        length.sides[side].type = element;
        length.sides[side].container = pair->addresses[side];
    }

    if (link.counts[BEFORE] != link.counts[AFTER])
        walk_add_change(walk, &length);
    if (link.change.sides[BEFORE].word && link.change.sides[AFTER].word)
        *APPEND(walk->met.items, walk->met.count) = link;
}

static void compare_string(struct walk *walk, const struct value_pair *pair)
{
    struct value_pair text = *pair;
    uint64_t shortest = UINT64_MAX;
    for (int side = 0; side < SIDES; side++) {
        const struct memory *memory = memory_of(walk, side);
        uint64_t size = memory_word(memory, pair->addresses[side] + WORD) + 1;
        text.addresses[side] = memory_word(memory, pair->addresses[side]);
        text.bytes[side] = memory_at(memory, text.addresses[side], size);
        if (!text.bytes[side])
            return;

        struct area *area = memory_area_at(memory, text.addresses[side]);
        if (area && area->start == text.addresses[side])
            area->is_entered = true;
        shortest = size < shortest ? size : shortest;
    }

    uint64_t same = 0;
    while (same < shortest && text.bytes[BEFORE][same] == text.bytes[AFTER][same])
        same++;
    if (same == shortest)
        return;

    text = move_on(text, same, same);
    struct change change = change_at(CHANGE_TEXT, &text, NULL, 1);
    for (int side = 0; side < SIDES; side++)
        change.sides[side].container = pair->addresses[side];
    walk_add_change(walk, &change);
}

static void compare_value(struct walk *walk, const struct value_pair *pair, struct shape *shape,
                          bool is_in_union);

static void compare_elements(struct walk *walk, const struct value_pair *first,
                             struct shape *element, uint64_t count, bool is_in_union)
{
    uint64_t sizes[] = {element->types[BEFORE]->size, element->types[AFTER]->size};
    bool is_plain = element->is_identical && !element->has_pointers;
    uint64_t stride = sizes[BEFORE] ? SKIPPED_AT_ONCE / sizes[BEFORE] + 1 : 1;
    for (uint64_t i = 0; i < count; i++) {
        struct value_pair pair = move_on(*first, i * sizes[BEFORE], i * sizes[AFTER]);
        uint64_t ahead = count - i < stride ? count - i : stride;
        if (is_plain && i % stride == 0 &&
            memcmp(pair.bytes[BEFORE], pair.bytes[AFTER], ahead * sizes[BEFORE]) == 0)
            i += ahead - 1;
        else
            compare_value(walk, &pair, element, is_in_union);
    }
}

/* Its bytes are compared last, when pointers have had their chance to give them types. */
static void enter_pool(struct walk *walk, const struct value_pair *pair, struct shape *element,
                       const uint64_t counts[SIDES])
{
    struct object pool = walk->comparison->objects[pair->object];
    pool.reach = REACH_BYTES;
    pool.parent = pair->object;
    pool.group = pair->group;
    pool.shape = element;
    pool.is_array = true;
    for (int side = 0; side < SIDES; side++) {
        pool.addresses[side] = pool.links[side] = pair->addresses[side];
        pool.limits[side] = pair->addresses[side] + counts[side];
        pool.counts[side] = 0;
        walk_mark(walk, side, pair->addresses[side], counts[side], false);
    }
    walk_enter(walk, pool);
}

static void compare_array(struct walk *walk, const struct value_pair *pair,
                          const struct shape *shape, bool is_in_union)
{
    const struct object *object = &walk->comparison->objects[pair->object];
    uint64_t counts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const struct area *area = object->areas[side];
        uint64_t size = shape->element->types[side]->size;
        counts[side] = shape->types[side]->count;

        /* An array that ends a struct, and declares no length, fills the rest of the block. */
        if (!counts[side] && size && !object->is_array && object->addresses[side] == area->start) {
            counts[side] = (area->start + area->size - pair->addresses[side]) / size;
            walk_mark(walk, side, pair->addresses[side], counts[side] * size, true);
        }
    }

    uint64_t count = counts[BEFORE] < counts[AFTER] ? counts[BEFORE] : counts[AFTER];
    const struct data_type *element = shape->element->types[BEFORE];
    if (count >= SMALLEST_POOL && element->size == 1 && shape->element->is_identical &&
        (element->kind == DATA_CHAR || element->kind == DATA_INTEGER))
        enter_pool(walk, pair, shape->element, counts);
    else
        compare_elements(walk, pair, shape->element, count, is_in_union);
}

static void compare_members(struct walk *walk, const struct value_pair *pair,
                            const struct shape *shape, bool is_in_union)
{
    is_in_union |= shape->types[BEFORE]->kind == DATA_UNION;
    for (size_t i = 0; i < shape->member_count; i++) {
        const struct member_shape *member = &shape->members[i];
        struct value_pair inner =
            move_on(*pair, member->members[BEFORE]->offset, member->members[AFTER]->offset);
        inner.group = pair->group * 31 + member->name_hash;
        inner.is_unsure |= is_in_union;
        if (!member->members[BEFORE]->bits && !member->members[AFTER]->bits)
            compare_value(walk, &inner, member->shape, is_in_union);
        else if (member->shape->kind == SHAPE_NUMBER)
            compare_number(walk, &inner, member->shape, member);
    }
}

static void compare_value(struct walk *walk, const struct value_pair *pair, struct shape *shape,
                          bool is_in_union)
{
    uint64_t size = shape->types[BEFORE]->size;
    if (shape->is_identical && !shape->has_pointers && size > 0 && size < SMALLEST_POOL &&
        memcmp(pair->bytes[BEFORE], pair->bytes[AFTER], size) == 0)
        return;

    switch (shape->kind) {
    case SHAPE_NUMBER:
        compare_number(walk, pair, shape, NULL);
        break;
    case SHAPE_POINTER:
        compare_pointer(walk, pair, shape, is_in_union);
        break;
    case SHAPE_ARRAY:
        compare_array(walk, pair, shape, is_in_union);
        break;
    case SHAPE_RECORD:
        compare_members(walk, pair, shape, is_in_union);
        break;
    case SHAPE_VECTOR:
        compare_vector(walk, pair, shape);
        break;
    case SHAPE_STRING:
        compare_string(walk, pair);
        break;
    case SHAPE_NONE:
        break;
    }
}

void walk_enter(struct walk *walk, struct object object)
{
    struct comparison *comparison = walk->comparison;
    struct value_pair pair = {comparison->object_count, .group = object.group,
                              .is_unsure = object.is_guessed};
    uint64_t sizes[SIDES];
    for (int side = 0; side < SIDES; side++) {
        sizes[side] = object.shape ? object.counts[side] * object.shape->types[side]->size : 0;
        pair.addresses[side] = object.addresses[side];
        pair.bytes[side] = memory_at(memory_of(walk, side), object.addresses[side], sizes[side]);
        if (!pair.bytes[side])
            return;
    }

    walk->has_moved_things |=
        !object.areas[BEFORE]->symbol && object.addresses[BEFORE] != object.addresses[AFTER];
    bool is_shifted = (object.shape && !object.shape->is_identical) ||
                      object.addresses[BEFORE] - object.areas[BEFORE]->start !=
                          object.addresses[AFTER] - object.areas[AFTER]->start;
    for (int side = 0; side < SIDES; side++) {
        object.areas[side]->partner = object.areas[other_side(side)];
        object.areas[side]->is_entered |= object.addresses[side] == object.areas[side]->start;
        object.areas[side]->is_shifted |= is_shifted;
        walk_mark(walk, side, object.addresses[side], sizes[side], true);
    }

    *APPEND(comparison->objects, comparison->object_count) = object;
    uint64_t count = object.counts[object.counts[AFTER] < object.counts[BEFORE]];
    if (count == 1)
        compare_value(walk, &pair, object.shape, false);
    else if (count)
        compare_elements(walk, &pair, object.shape, count, false);
}

static void compare_words(struct walk *walk, const struct value_pair *first, uint64_t size)
{
    for (uint64_t at = 0, step; at < size; at += step) {
        struct value_pair pair = move_on(*first, at, at);
        uint64_t address = pair.addresses[BEFORE], left = size - at;
        step = address % SKIPPED_AT_ONCE == 0 && left >= SKIPPED_AT_ONCE ? SKIPPED_AT_ONCE : WORD;
        if (address % WORD == 0 && left >= WORD) {
            if (memcmp(pair.bytes[BEFORE], pair.bytes[AFTER], step) == 0)
                continue;
            step = WORD;
            if (memcmp(pair.bytes[BEFORE], pair.bytes[AFTER], WORD) == 0 ||
                meet_as_pointer(walk, &pair))
                continue;
        }

        step = address % sizeof(int32_t) == 0 && left >= sizeof(int32_t) ? sizeof(int32_t) : 1;
        if (memcmp(pair.bytes[BEFORE], pair.bytes[AFTER], step) != 0) {
            struct change change = change_at(CHANGE_NUMBER, &pair, NULL, (uint8_t)step);
            walk_add_change(walk, &change);
        }
    }
}

void walk_compare_rest(struct walk *walk, size_t place)
{
    const struct object *object = &walk->comparison->objects[place];
    struct shape *shape = object->shape;
    struct value_pair pair = {place, .group = object->group, .is_unsure = true};
    struct area *const *areas = object->areas;
    uint64_t blank = areas[areas[AFTER]->blank < areas[BEFORE]->blank]->blank;
    uint64_t sizes[SIDES];
    for (int side = 0; side < SIDES; side++) {
        uint64_t end = areas[side]->start + areas[side]->size - blank;
        end = end < object->limits[side] ? end : object->limits[side];
        uint64_t start =
            object->addresses[side] + (shape ? object->counts[side] * shape->types[side]->size : 0);
        sizes[side] = start < end ? end - start : 0;
        pair.addresses[side] = start;
        pair.bytes[side] = memory_at(memory_of(walk, side), start, sizes[side]);
        if (!pair.bytes[side] || !sizes[side])
            return;

        const uint8_t *marks = memory_marks(memory_of(walk, side), pair.bytes[side]);
        const uint8_t *covered = marks[0] ? marks : memchr(marks, MARK_COVERED, sizes[side]);
        sizes[side] = covered ? (uint64_t)(covered - marks) : sizes[side];
    }

    /* Where things lie differently, only an array of plain values is sure to go on alike. */
    bool is_plain = shape && !shape->has_pointers && shape->is_identical;
    if (object->areas[BEFORE]->is_shifted && (!is_plain || sizes[BEFORE] != sizes[AFTER]))
        return;

    uint64_t size = sizes[sizes[AFTER] < sizes[BEFORE]];
    uint64_t count = is_plain ? size / shape->types[BEFORE]->size : 0;
    uint64_t typed = count ? count * shape->types[BEFORE]->size : 0;
    if (count)
        compare_elements(walk, &pair, shape, count, false);
    pair = move_on(pair, typed, typed);
    compare_words(walk, &pair, size - typed);
}
