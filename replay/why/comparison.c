/* Pairs the two builds' symbols, and tells which address of one run is which of the other. */
#include "comparison.h"

#include <assert.h>
#include <limits.h>

/* Objects overlap where a struct was first met as its own first member. */
#define OBJECTS_LOOKED_BACK 8

/* The compiler numbers the symbols of statics, and of the copies that it makes of functions. */
static int compare_names(const struct symbol *a, const struct symbol *b)
{
    size_t first = 1 + strcspn(a->name + 1, "."), second = 1 + strcspn(b->name + 1, ".");
    int order = strncmp(a->name, b->name, first < second ? first : second);
    return order ? order : (first > second) - (first < second);
}

static int compare_symbols(const void *first, const void *second)
{
    const struct area *a = *(struct area *const *)first, *b = *(struct area *const *)second;
    int order = compare_names(a->symbol, b->symbol);
    order = order ? order : strcmp(a->symbol->unit, b->symbol->unit);
    order = order ? order : a->symbol->line - b->symbol->line;
    return order ? order : (a > b) - (a < b);
}

/* A static is known by its name and its file; or by its name alone, if no other has that. */
static void pair_symbols(struct comparison *comparison)
{
    struct area **sorted[SIDES];
    size_t counts[SIDES], at[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        const struct memory *memory = &comparison->memories[side];
        counts[side] = memory->symbol_count;
        sorted[side] = allocate(counts[side], sizeof(struct area *));
        for (size_t i = 0; i < counts[side]; i++)
            sorted[side][i] = &memory->areas[i];
        qsort(sorted[side], counts[side], sizeof(struct area *), compare_symbols);
    }

    while (at[BEFORE] < counts[BEFORE] && at[AFTER] < counts[AFTER]) {
        const struct area *a = sorted[BEFORE][at[BEFORE]], *b = sorted[AFTER][at[AFTER]];
        bool has_namesake = false;
        for (int side = 0; side < SIDES; side++)
            has_namesake |= at[side] + 1 < counts[side] &&
                            compare_names(sorted[side][at[side] + 1]->symbol, a->symbol) == 0;

        int order = compare_names(a->symbol, b->symbol);
        if (order == 0 && has_namesake)
            order = strcmp(a->symbol->unit, b->symbol->unit);
        if (order == 0)
            *APPEND(comparison->symbol_pairs, comparison->symbol_pair_count) =
                (struct symbol_pair){{(size_t)(a - comparison->memories[BEFORE].areas),
                                      (size_t)(b - comparison->memories[AFTER].areas)}};
        at[BEFORE] += order <= 0;
        at[AFTER] += order >= 0;
    }
    free(sorted[BEFORE]);
    free(sorted[AFTER]);
}

static int compare_pairs(const void *first, const void *second)
{
    const struct symbol_pair *a = first, *b = second;
    return (a->areas[AFTER] > b->areas[AFTER]) - (a->areas[AFTER] < b->areas[AFTER]);
}

static void forget(struct comparison *comparison)
{
    free(comparison->changes);
    free(comparison->objects);
    comparison->changes = NULL;
    comparison->objects = NULL;
    comparison->change_count = comparison->object_count = 0;
    for (int side = 0; side < SIDES; side++) {
        free(comparison->placed[side]);
        comparison->placed[side] = NULL;
    }
}

bool comparison_run(struct comparison *comparison, const struct run runs[SIDES],
                    struct error *error)
{
    struct memory *memories = comparison->memories;
    forget(comparison);
    if (!memory_read(&memories[BEFORE], &runs[BEFORE], error) ||
        !memory_read(&memories[AFTER], &runs[AFTER], error))
        return false;

    if (!comparison->symbol_pairs) {
        pair_symbols(comparison);
        if (comparison->symbol_pairs)
            qsort(comparison->symbol_pairs, comparison->symbol_pair_count,
                  sizeof *comparison->symbol_pairs, compare_pairs);
    }
    assert(comparison->symbol_pairs || comparison->symbol_pair_count == 0);
    for (size_t i = 0; i < comparison->symbol_pair_count; i++) {
        struct area *before = &memories[BEFORE].areas[comparison->symbol_pairs[i].areas[BEFORE]];
        struct area *after = &memories[AFTER].areas[comparison->symbol_pairs[i].areas[AFTER]];
        before->partner = after;
        after->partner = before;
    }
    comparison_walk(comparison);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    forget(comparison);
    for (int side = 0; side < SIDES; side++) {
        memory_free(&comparison->memories[side]);
        guesses_free(&comparison->guesses[side]);
    }
    shapes_free(&comparison->shapes);
    free(comparison->symbol_pairs);
}

static int compare_placed(const void *first, const void *second)
{
    const struct placed_object *a = first, *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->object > b->object) - (a->object < b->object);
}

void comparison_place_objects(struct comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        struct placed_object *placed = allocate(comparison->object_count, sizeof *placed);
        for (size_t i = 0; i < comparison->object_count; i++)
            placed[i] = (struct placed_object){comparison->objects[i].addresses[side], i};
        qsort(placed, comparison->object_count, sizeof *placed, compare_placed);
        comparison->placed[side] = placed;
    }
}

static uint64_t object_size(const struct object *object, enum side side)
{
    return object->shape ? object->counts[side] * object->shape->types[side]->size : 0;
}

const struct object *comparison_object_at(const struct comparison *comparison, enum side side,
                                          uint64_t address)
{
    const struct placed_object *placed = comparison->placed[side];
    size_t low = 0, high = comparison->object_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (placed[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }

    for (size_t back = 1; back <= low && back <= OBJECTS_LOOKED_BACK; back++) {
        const struct object *object = &comparison->objects[placed[low - back].object];
        if (address - object->addresses[side] < object_size(object, side))
            return object;
    }
    const struct object *nearest = low ? &comparison->objects[placed[low - 1].object] : NULL;
    return nearest && nearest->areas[side] == memory_area_at(&comparison->memories[side], address)
               ? nearest
               : NULL;
}

bool comparison_move(const struct comparison *comparison, enum side from, uint64_t *address)
{
    enum side to = other_side(from);
    const struct area *area = memory_area_at(&comparison->memories[from], *address);
    if (!area || !area->partner)
        return *address == 0;

    const struct object *object =
        area->is_shifted ? comparison_object_at(comparison, from, *address) : NULL;
    if (!object) {
        *address += area->partner->start - area->start;
        return true;
    }

    uint64_t offset = *address - object->addresses[from], moved = 0;
    if (object->shape && offset <= object_size(object, from)) {
        moved = offset / object->shape->types[from]->size * object->shape->types[to]->size;
        offset %= object->shape->types[from]->size;
        if (!shape_move_offset(object->shape, from, &offset))
            return false;
    }
    *address = object->addresses[to] + moved + offset;
    return true;
}

/* Texts and other constants without a symbol. */
static bool same_literal(const struct comparison *comparison, const uint64_t pointers[SIDES])
{
    char *before = memory_text(&comparison->memories[BEFORE], pointers[BEFORE]);
    char *after = memory_text(&comparison->memories[AFTER], pointers[AFTER]);
    bool same = !before || !after || strcmp(before, after) == 0;
    free(before);
    free(after);
    return same;
}

bool comparison_same_target(const struct comparison *comparison, const uint64_t pointers[SIDES])
{
    const struct area *areas[SIDES];
    const struct mapping *mappings[SIDES];
    bool in_image[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const struct memory *memory = &comparison->memories[side];
        areas[side] = memory_area_at(memory, pointers[side]);
        mappings[side] = memory_mapping_at(memory, pointers[side]);
        in_image[side] = placement_find(&memory->placement, pointers[side]) >= 0;
    }
    if (!mappings[BEFORE] || !mappings[AFTER])
        return pointers[BEFORE] == pointers[AFTER];

    /* The end of one thing may be the start of another, which the other build has elsewhere. */
    for (uint64_t back = 0; back <= 1; back++) {
        uint64_t moved = pointers[BEFORE] - back;
        if (comparison_move(comparison, BEFORE, &moved) && moved + back == pointers[AFTER])
            return true;
    }

    bool is_known[SIDES];
    for (int side = 0; side < SIDES; side++)
        is_known[side] = areas[side] && areas[side]->partner &&
                         pointers[side] < areas[side]->start + areas[side]->size;
    if (is_known[BEFORE] || is_known[AFTER] || in_image[BEFORE] != in_image[AFTER])
        return false;

    /* What is left cannot be told apart: the host's memory, a library's, or something renamed. */
    bool is_literal =
        in_image[BEFORE] && !mappings[BEFORE]->is_executable && (!areas[BEFORE] || !areas[AFTER]);
    return !is_literal || same_literal(comparison, pointers);
}

struct value change_number(const struct change_side *side, uint64_t word)
{
    const struct data_type *type = side->type;
    unsigned width = side->bit_field ? side->bit_field->bits : side->size * CHAR_BIT;
    unsigned spare = 64 - width;
    word = word >> (side->bit_field ? side->bit_field->first_bit : 0) << spare;

    struct value value = {VALUE_UNSIGNED, .natural = word >> spare};
    if (type && type->is_signed)
        value = (struct value){VALUE_SIGNED, .integer = (int64_t)word >> spare};
    if (type && type->kind == DATA_BOOL && value.natural <= 1)
        value.kind = VALUE_BOOL;
    if (type && type->kind == DATA_FLOAT) {
        float single;
        memcpy(&single, &value.natural, sizeof single);
        value.kind = type->size == sizeof single ? VALUE_F32 : VALUE_F64;
        if (value.kind == VALUE_F32)
            value.real = single;
    }
    for (size_t i = 0; type && i < type->label_count && !value.label; i++) {
        if (type->labels[i].value == value.integer)
            value.label = type->labels[i].name;
    }
    return value;
}
