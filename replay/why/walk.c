/* Finds the objects that two runs have, from their globals outward, and which is which. */
#include "walk.h"

#include <assert.h>

enum {
    WORD = sizeof(uint64_t),
    LIKENESS_BYTES = 256,
};

static const struct memory *memory_of(const struct walk *walk, int side)
{
    return &walk->comparison->memories[side];
}

static uint64_t target_of(const struct link_pair *link, int side)
{
    return link->change.sides[side].word;
}

static void add_link(struct link_pairs *links, const struct link_pair *link)
{
    *APPEND(links->items, links->count) = *link;
}

static bool is_covered(const struct memory *memory, uint64_t address)
{
    const uint8_t *byte = memory_at(memory, address, 1);
    return !byte || *memory_marks(memory, byte);
}

/* An object that is all of its two areas, and so far has no type. */
static struct object whole(struct area *before, struct area *after, enum reach reach)
{
    return (struct object){
        .addresses = {before->start, after->start},
        .limits = {before->start + before->size, after->start + after->size},
        .areas = {before, after},
        .reach = reach,
    };
}

static void enter_globals(struct walk *walk)
{
    const struct memory *memory = memory_of(walk, AFTER);
    for (struct area *area = memory->areas; area < memory->areas + memory->symbol_count; area++) {
        if (!area->partner || area->symbol->is_code)
            continue;

        struct object global = whole(area->partner, area, REACH_GLOBAL);
        const struct data_type *before = area->partner->symbol->type, *after = area->symbol->type;
        const struct mapping *mapping = memory_mapping_at(memory, area->start);
        global.group = hash_name(hash_name(0, area->symbol->unit), area->symbol->name);
        if (before && after) {
            global.shape = shape_of(&walk->comparison->shapes, before, after);
            global.counts[BEFORE] = global.counts[AFTER] = 1;
            walk_enter(walk, global);
        } else if (area->size == area->partner->size && mapping && mapping->is_writable) {
            walk_enter(walk, global);
        } else {
            walk_mark(walk, BEFORE, area->partner->start, area->partner->size, true);
            walk_mark(walk, AFTER, area->start, area->size, true);
        }
    }
}

/* Within a block of the game's own allocator, an array goes on for as long as it looks like one. */
static uint64_t count_elements(const struct walk *walk, const struct object *object, uint64_t room)
{
    for (uint64_t count = 1;; count++) {
        for (int side = 0; side < SIDES; side++) {
            const struct data_type *type = object->shape->types[side];
            uint64_t next = object->addresses[side] + count * type->size;
            if (next + type->size > object->limits[side] ||
                (side == BEFORE && (count + 1) * type->size > room) ||
                is_covered(memory_of(walk, side), next) ||
                !looks_like(memory_of(walk, side), type, next))
                return count;
        }
    }
}

/* `room` is how far it is to the next object of another type. */
static void give_type(struct walk *walk, struct object *object, const struct shape *declared,
                      uint64_t room)
{
    const struct data_type *types[SIDES];
    uint64_t addresses[SIDES];
    for (int side = 0; side < SIDES; side++) {
        addresses[side] = object->addresses[side];
        types[side] =
            guess_type(&walk->comparison->guesses[side], memory_of(walk, side), object->areas[side],
                       declared ? declared->types[side] : NULL, &addresses[side]);
        if (!types[side] || addresses[side] + types[side]->size > object->limits[side])
            return;
    }
    if (hash_name(0, types[BEFORE]->name) != hash_name(0, types[AFTER]->name) &&
        (!declared || types[BEFORE] != declared->types[BEFORE] ||
         types[AFTER] != declared->types[AFTER]))
        return;

    object->shape = shape_of(&walk->comparison->shapes, types[BEFORE], types[AFTER]);
    assert(object->shape);
    object->is_guessed = object->shape != declared;
    if (types[BEFORE]->kind == DATA_STRUCT && object->shape->has_pointers)
        object->group = object->shape->name_hash; /* or each node of a list would have its own */

    bool is_derived = object->is_guessed && declared && declared->types[BEFORE]->size;
    bool fills_area = !is_derived;
    for (int side = 0; side < SIDES; side++) {
        const struct area *area = object->areas[side];
        object->addresses[side] = addresses[side];
        object->counts[side] = area->size / types[side]->size;
        fills_area &= !area->symbol && addresses[side] == area->start &&
                      area->size % types[side]->size == 0 && !is_open_ended(types[side]);
    }

    /* Bytes may be an allocator's, and a struct at the start of a large block its header. */
    if (fills_area && types[BEFORE]->size == 1)
        object->counts[BEFORE] = object->counts[AFTER] = 0;
    else if (!fills_area ||
             (object->counts[BEFORE] > 1 && !could_be(memory_of(walk, BEFORE), types[BEFORE],
                                                      addresses[BEFORE] + types[BEFORE]->size)))
        object->counts[BEFORE] = object->counts[AFTER] =
            is_derived ? 1 : count_elements(walk, object, room);
    object->is_array = object->counts[BEFORE] != 1 || object->counts[AFTER] != 1;
    object->is_guessed |= object->is_array;
}

static void enter_vector(struct walk *walk, struct object object, const struct link_pair *link)
{
    object.shape = link->target;
    object.is_array = true;
    for (int side = 0; side < SIDES; side++) {
        object.counts[side] = link->counts[side];
        object.limits[side] = object.addresses[side]; /* its spare room is no state */
    }
    walk_enter(walk, object);
}

/* Whether a pointer leads to something that no object has yet, in areas that can be one. */
static bool leads_on(const struct walk *walk, const struct link_pair *link,
                     struct area *areas[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        const struct memory *memory = memory_of(walk, side);
        const struct area *area = areas[side] = memory_area_at(memory, target_of(link, side));
        uint64_t size = link->target ? link->target->types[side]->size : 0;
        uint64_t last = target_of(link, side) + (size ? size - 1 : 0);
        if (!area || last >= area->start + area->size ||
            (area->symbol && (area->symbol->is_code || !area->partner)))
            return false;

        bool is_start = !area->is_entered && target_of(link, side) == area->start;
        if (!is_start && is_covered(memory, target_of(link, side)) && is_covered(memory, last))
            return false;
        if (!is_start && size <= 1 && area->partner)
            return false;
    }
    return areas[BEFORE]->partner ? areas[BEFORE]->partner == areas[AFTER] : !areas[AFTER]->partner;
}

static bool lie_alike(const struct link_pair *link, struct area *const areas[SIDES])
{
    if (!areas[BEFORE]->partner)
        return target_of(link, BEFORE) == target_of(link, AFTER);
    return target_of(link, BEFORE) - areas[BEFORE]->start ==
           target_of(link, AFTER) - areas[AFTER]->start;
}

static void follow(struct walk *walk, const struct link_pair *link, uint64_t room)
{
    struct area *areas[SIDES];
    if (!leads_on(walk, link, areas))
        return;

    struct object object = whole(areas[BEFORE], areas[AFTER], REACH_POINTER);
    object.parent = link->change.object;
    object.group = link->change.group + 1;
    for (int side = 0; side < SIDES; side++) {
        object.addresses[side] = target_of(link, side);
        object.links[side] = link->change.sides[side].address;
    }

    if (link->is_vector) {
        enter_vector(walk, object, link);
    } else {
        give_type(walk, &object, link->target, room);
        walk_enter(walk, object);
    }
}

/* How many words from there on are the same in both runs. */
static size_t likeness(const struct walk *walk, const struct link_pair *link,
                       const struct area *area, uint64_t after)
{
    uint64_t before = target_of(link, BEFORE), size = area->start + area->size - before;
    if (link->target && link->target->types[BEFORE]->size >= WORD)
        size = link->target->types[BEFORE]->size;

    size_t same = 0;
    for (uint64_t at = 0; at + WORD <= size && at < LIKENESS_BYTES; at += WORD)
        same += memory_word(memory_of(walk, BEFORE), before + at) ==
                memory_word(memory_of(walk, AFTER), after + at);
    return same;
}

/* The two ends are one thing that has moved, unless the old one is still where it was. */
static void follow_doubtful(struct walk *walk, struct link_pair link)
{
    struct area *areas[SIDES];
    if (!leads_on(walk, &link, areas))
        return;

    const struct area *before = areas[BEFORE];
    uint64_t unmoved = target_of(&link, BEFORE);
    if (before->partner)
        unmoved += before->partner->start - before->start;
    const struct area *twin = memory_area_at(memory_of(walk, AFTER), unmoved);
    if (!link.is_vector && twin && twin->size == before->size &&
        (!link.target || link.target->is_identical) &&
        likeness(walk, &link, before, unmoved) >
            likeness(walk, &link, before, target_of(&link, AFTER)))
        link.change.sides[AFTER].word = unmoved;
    follow(walk, &link, UINT64_MAX);
}

/* By address, so that an array is met at its start. Of two ways to one place, a member says more
 * than a global that is only a pointer, which is often one that was left over. */
static int compare_links(const void *first, const void *second)
{
    const struct link_pair *a = first, *b = second;
    if (target_of(a, BEFORE) != target_of(b, BEFORE))
        return target_of(a, BEFORE) < target_of(b, BEFORE) ? -1 : 1;
    if (a->is_bare != b->is_bare)
        return a->is_bare - b->is_bare;
    uint64_t one = a->change.sides[AFTER].address, other = b->change.sides[AFTER].address;
    return (one > other) - (one < other);
}

static bool same_target_type(const struct link_pair *a, const struct link_pair *b)
{
    return !a->target || !b->target || a->target->name_hash == b->target->name_hash;
}

static void follow_in_order(struct walk *walk, struct link_pairs links)
{
    if (links.count)
        qsort(links.items, links.count, sizeof *links.items, compare_links);
    for (size_t i = 0, next = 0; i < links.count; i++) {
        const struct link_pair *link = &links.items[i];
        while (next < links.count &&
               (next <= i || target_of(&links.items[next], BEFORE) == target_of(link, BEFORE) ||
                same_target_type(link, &links.items[next])))
            next++;
        follow(walk, link,
               next < links.count ? target_of(&links.items[next], BEFORE) - target_of(link, BEFORE)
                                  : UINT64_MAX);
    }
    free(links.items);
}

/* Goes one pointer further from the globals. */
static void follow_met(struct walk *walk)
{
    struct link_pairs met = walk->met, sure = {0};
    walk->met = (struct link_pairs){0};
    for (const struct link_pair *link = met.items; link < met.items + met.count; link++) {
        struct area *areas[SIDES] = {0};
        bool goes_on = leads_on(walk, link, areas);
        if (!areas[AFTER])
            areas[AFTER] = memory_area_at(memory_of(walk, AFTER), target_of(link, AFTER));
        bool is_same = areas[BEFORE] && areas[AFTER] &&
                       (goes_on || areas[BEFORE]->partner == areas[AFTER]) &&
                       lie_alike(link, areas);
        if (goes_on)
            add_link(is_same ? &sure : &walk->doubtful, link);
        if (!is_same && !link->is_vector)
            add_link(&walk->unsettled, link);
    }
    free(met.items);
    follow_in_order(walk, sure);
}

static void follow_all(struct walk *walk)
{
    while (walk->met.count || walk->doubtful.count) {
        if (walk->met.count) {
            follow_met(walk);
            continue;
        }

        struct link_pairs doubtful = walk->doubtful;
        walk->doubtful = (struct link_pairs){0};
        if (doubtful.count)
            qsort(doubtful.items, doubtful.count, sizeof *doubtful.items, compare_links);
        for (size_t i = 0; i < doubtful.count; i++)
            follow_doubtful(walk, doubtful.items[i]);
        free(doubtful.items);
    }
}

static void enter_block(struct walk *walk, struct area *before, struct area *after,
                        enum reach reach)
{
    struct object block = whole(before, after, reach);
    block.group = reach == REACH_STATE ? 1 : before->size;
    give_type(walk, &block, NULL, UINT64_MAX);
    walk_enter(walk, block);
}

static void enter_state(struct walk *walk)
{
    struct area *areas[SIDES];
    for (int side = 0; side < SIDES; side++) {
        areas[side] = memory_area_at(memory_of(walk, side), memory_of(walk, side)->state);
        if (!areas[side] || areas[side]->symbol ||
            areas[side]->start != memory_of(walk, side)->state)
            return;
    }
    enter_block(walk, areas[BEFORE], areas[AFTER], REACH_STATE);
}

/* What only the stack points to, say, is paired if it lies at the same address. What the C library
 * allocated for itself has no site. */
static void enter_unreached(struct walk *walk)
{
    const struct memory *memory = memory_of(walk, BEFORE);
    for (size_t i = memory->symbol_count; i < memory->area_count; i++) {
        struct area *block = &memory->areas[i];
        struct area *other =
            block->partner ? block->partner : memory_area_at(memory_of(walk, AFTER), block->start);
        if (block->is_entered || !other || other->is_entered)
            continue;

        if (block->partner) {
            walk_enter(walk, whole(block, other, REACH_NONE));
        } else if (block->site && other->site && !other->partner && other->start == block->start &&
                   other->size == block->size) {
            enter_block(walk, block, other, REACH_NONE);
            follow_all(walk);
        }
    }
}

static size_t compare_rests(struct walk *walk, size_t first)
{
    for (size_t end; first < (end = walk->comparison->object_count); first = end) {
        for (size_t i = first; i < end; i++)
            walk_compare_rest(walk, i);
        follow_all(walk);
    }
    return first;
}

void comparison_walk(struct comparison *comparison)
{
    struct walk walk = {.comparison = comparison};
    enter_globals(&walk);
    enter_state(&walk);
    follow_all(&walk);
    size_t done = compare_rests(&walk, 0);
    enter_unreached(&walk);
    compare_rests(&walk, done);

    comparison_place_objects(comparison);
    for (size_t i = 0; i < walk.unsettled.count; i++) {
        const struct link_pair *link = &walk.unsettled.items[i];
        if (!comparison_same_target(
                comparison, (const uint64_t[]){target_of(link, BEFORE), target_of(link, AFTER)}))
            walk_add_change(&walk, &link->change);
    }
    free(walk.unsettled.items);
}
