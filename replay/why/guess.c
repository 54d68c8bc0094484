#include "guess.h"

#include <ctype.h>
#include <search.h>

#include "shape.h"

/* Many structs are as large as a small block. */
#define SMALLEST_TELLING_SIZE 48

/* Of an array, so many elements are looked at. */
#define SAMPLE 4

/* The types that an address in the code suggests for a block of some size, or that a table of
 * virtual functions does. They depend on nothing else, so they are worked out once. */
struct guess {
    struct clue {
        uint64_t image, address, size;
        uint64_t base; /* a hash of the declared type's name */
    } clue;
    struct data_types types;
};

static int compare_clues(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct clue));
}

static void free_guess(void *guess)
{
    free(((struct guess *)guess)->types.items);
    free(guess);
}

void guesses_free(struct guesses *guesses)
{
    tdestroy(guesses->tree, free_guess);
    guesses->tree = NULL;
}

static bool is_sound(const struct memory *memory, const struct data_type *type, uint64_t address,
                     bool *has_pointer)
{
    const uint8_t *bytes = memory_at(memory, address, type->size);
    if (!bytes || type->kind == DATA_BOOL)
        return bytes && *bytes <= 1;
    if (type->kind == DATA_POINTER) {
        uint64_t word = memory_word(memory, address);
        *has_pointer |= word != 0;
        return !word || memory_mapping_at(memory, word);
    }

    for (uint64_t i = 0; i < type->count && i < SAMPLE; i++) {
        if (!is_sound(memory, type->element, address + i * type->element->size, has_pointer))
            return false;
    }
    for (size_t i = 0; type->kind == DATA_STRUCT && i < type->member_count; i++) {
        const struct data_member *member = &type->members[i];
        if (!member->bits && !is_sound(memory, member->type, address + member->offset, has_pointer))
            return false;
    }
    return true;
}

bool could_be(const struct memory *memory, const struct data_type *type, uint64_t address)
{
    return is_sound(memory, type, address, &(bool){false});
}

bool looks_like(const struct memory *memory, const struct data_type *type, uint64_t address)
{
    bool has_pointer = false;
    return is_sound(memory, type, address, &has_pointer) && has_pointer;
}

static bool begins_with(const struct data_type *type, const struct data_type *base)
{
    while (type->kind == DATA_STRUCT && type->member_count && type->members->offset == 0) {
        type = type->members->type;
        if (type->size == base->size && type->name && base->name && !strcmp(type->name, base->name))
            return true;
    }
    return false;
}

bool is_open_ended(const struct data_type *type)
{
    const struct data_type *last =
        type->member_count ? type->members[type->member_count - 1].type : NULL;
    return last && last->kind == DATA_ARRAY && last->count == 0;
}

/* With a size of 0, it is not known how large the thing is. */
static bool suits(const struct data_type *type, const struct data_type *base, uint64_t size,
                  bool exactly)
{
    if (base)
        return begins_with(type, base) && (size == 0 || type->size == size);
    if (exactly || type->size <= 1)
        return type->size == size && type->kind == DATA_STRUCT;
    return is_open_ended(type) ? type->size <= size : size % type->size == 0;
}

static void add_suitable(struct data_types *found, const struct data_types *types,
                         const struct data_type *base, uint64_t size, bool exactly)
{
    for (size_t i = 0; i < types->count; i++) {
        if (suits(types->items[i], base, size, exactly))
            *APPEND(found->items, found->count) = types->items[i];
    }
}

/* The function's own pointers tell most. Failing those, a struct of just that size will do. */
static void suggest_by_code(struct debuginfo *info, struct clue clue, const struct data_type *base,
                            struct data_types *found)
{
    struct data_types local = {0}, all = {0};
    debuginfo_pointed_to(info, clue.address, &local);
    add_suitable(found, &local, base, clue.size, true);

    if (!found->count && clue.size >= SMALLEST_TELLING_SIZE && !base) {
        size_t count;
        debuginfo_type_names(info, &count);
        for (size_t i = 0; i < count; i++)
            *APPEND(all.items, all.count) = debuginfo_named_type(info, i);
        add_suitable(found, &all, base, clue.size, true);
    }
    if (!base)
        add_suitable(found, &local, base, clue.size, false);
    free(local.items);
    free(all.items);
}

/* "_ZTVN4game6BulletE" is the table of game::Bullet. Of a template, this gives the name alone. */
static char *class_of_table(const char *symbol)
{
    struct buffer name = {0};
    char *at = (char *)symbol + strlen("_ZTV");
    for (at += *at == 'N'; isdigit((unsigned char)*at);) {
        size_t length = strtoul(at, &at, 10);
        length = strnlen(at, length);
        if (strncmp(at, "_GLOBAL__N", strlen("_GLOBAL__N")) != 0)
            buffer_print(&name, "%s%.*s", name.size ? "::" : "", (int)length, at);
        at += length;
    }
    return buffer_text(&name);
}

static void suggest_by_table(struct debuginfo *info, const char *symbol, struct data_types *found)
{
    char *name = class_of_table(symbol);
    size_t count, length = strlen(name);
    const struct type_name *names = debuginfo_type_names(info, &count);
    for (size_t i = 0; length && i < count; i++) {
        if (strncmp(names[i].name, name, length) == 0 &&
            (names[i].name[length] == '\0' || names[i].name[length] == '<') &&
            debuginfo_named_type(info, i)->has_vtable)
            *APPEND(found->items, found->count) = debuginfo_named_type(info, i);
    }
    free(name);
}

/* `hint` is an address in the code, or in a table of virtual functions. */
static struct data_types suggestions(struct guesses *guesses, const struct memory *memory,
                                     uint64_t hint, const struct data_type *base, uint64_t size)
{
    int image = placement_find(&memory->placement, hint);
    if (image < 0)
        return (struct data_types){0};

    struct clue clue = {(uint64_t)image, hint - memory->placement.images[image].start, size,
                        hash_name(0, base ? base->name : NULL)};
    struct guess **known = tfind(&clue, &guesses->tree, compare_clues);
    if (known)
        return (*known)->types;

    struct guess *guess = allocate(1, sizeof *guess);
    guess->clue = clue;
    tsearch(guess, &guesses->tree, compare_clues);
    const struct image *file = &memory->build->images[image];
    const struct symbol *symbol = image_symbol_at(file, clue.address);
    if (symbol && symbol->is_code)
        suggest_by_code(file->info, clue, base, &guess->types);
    else if (symbol && strncmp(symbol->name, "_ZTV", strlen("_ZTV")) == 0)
        suggest_by_table(file->info, symbol->name, &guess->types);
    return guess->types;
}

static const struct data_type *first_that_fits(const struct memory *memory, struct data_types types,
                                               const struct area *area, uint64_t address)
{
    for (size_t i = 0; i < types.count; i++) {
        if (address + types.items[i]->size <= area->start + area->size &&
            could_be(memory, types.items[i], address))
            return types.items[i];
    }
    return NULL;
}

static const struct data_type *guess_class(struct guesses *guesses, const struct memory *memory,
                                           const struct area *area, uint64_t *address)
{
    /* Two words before where it points, a table says how far back the whole object begins. */
    uint64_t table = memory_word(memory, *address);
    const struct area *symbol = memory_area_at(memory, table);
    if (!symbol || !symbol->symbol || symbol->symbol->is_code)
        return NULL;

    uint64_t whole = *address + memory_word(memory, table - 2 * sizeof table);
    struct data_types classes = suggestions(guesses, memory, table, NULL, 0);
    for (size_t i = 0; i < classes.count && whole == area->start; i++) {
        if (classes.items[i]->size == area->size)
            classes = (struct data_types){&classes.items[i], 1};
    }
    const struct data_type *found =
        whole >= area->start ? first_that_fits(memory, classes, area, whole) : NULL;
    if (found)
        *address = whole;
    return found;
}

/* C's objects often have a callback, whose parameter is the struct that begins with them. */
static const struct data_type *guess_by_callback(struct guesses *guesses,
                                                 const struct memory *memory,
                                                 const struct area *area,
                                                 const struct data_type *base, uint64_t address)
{
    for (size_t i = 0; i < base->member_count; i++) {
        const struct data_type *type = base->members[i].type;
        while (type->kind == DATA_UNION && type->member_count)
            type = type->members->type;
        if (type->kind != DATA_POINTER || data_target(type)->size)
            continue;

        uint64_t callback = memory_word(memory, address + base->members[i].offset);
        const struct data_type *found =
            first_that_fits(memory, suggestions(guesses, memory, callback, base, 0), area, address);
        if (found)
            return found;
    }
    return NULL;
}

const struct data_type *guess_type(struct guesses *guesses, const struct memory *memory,
                                   const struct area *area, const struct data_type *declared,
                                   uint64_t *address)
{
    const struct data_type *base = declared && declared->size ? declared : NULL, *found = NULL;
    bool is_block = !area->symbol && *address == area->start;
    if (base && base->kind != DATA_STRUCT)
        return base;

    if (!base || base->has_vtable)
        found = guess_class(guesses, memory, area, address);
    if (!found && is_block && *address == memory->state)
        found = first_that_fits(
            memory, suggestions(guesses, memory, memory->step, base, area->size), area, *address);
    if (!found && is_block && (!base || base->size < area->size))
        found = first_that_fits(memory, suggestions(guesses, memory, area->site, base, area->size),
                                area, *address);
    if (!found && base && base->has_pointers)
        found = guess_by_callback(guesses, memory, area, base, *address);
    return found ? found : base;
}
