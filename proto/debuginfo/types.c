/* Turns the DIEs of types into plain structs, each when it is first asked for. */
#include <limits.h>
#include <search.h>
#include <string.h>

#include "private.h"

struct known_type {
    struct data_type type; /* first, so that one can be cast to the other */
    Dwarf_Die die;
    struct debuginfo *info;

    /* What a pointer points to, once that has been asked for; or what a declaration stands for. */
    const struct data_type *target;
};

static const struct data_type opaque = {.kind = DATA_OPAQUE};

static int compare_dies(const void *first, const void *second)
{
    const struct known_type *a = first, *b = second;
    return (a->die.addr > b->die.addr) - (a->die.addr < b->die.addr);
}

static const struct data_type *read_type(struct debuginfo *info, Dwarf_Die *die);

static struct known_type *add_type(struct debuginfo *info, Dwarf_Die *die)
{
    struct known_type *known = allocate(1, sizeof *known);
    known->die = *die;
    known->info = info;
    tsearch(known, &info->types, compare_dies);
    return known;
}

static void read_number(struct data_type *type, Dwarf_Die *die)
{
    uint64_t encoding = die_number(die, DW_AT_encoding, 0);
    type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    if (type->size > sizeof(uint64_t))
        type->kind = DATA_OPAQUE;
    else if (encoding == DW_ATE_boolean)
        type->kind = DATA_BOOL;
    else if (encoding == DW_ATE_float)
        type->kind = type->size >= sizeof(float) ? DATA_FLOAT : DATA_OPAQUE;
    else if (type->name && strcmp(type->name, "char") == 0)
        type->kind = DATA_CHAR;
    else if (encoding != DW_ATE_complex_float)
        type->kind = DATA_INTEGER;
}

static void read_enum(struct debuginfo *info, struct data_type *type, Dwarf_Die *die)
{
    type->kind = DATA_ENUM;
    type->is_signed = type_of(info, die)->is_signed;
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, die) {
        if (dwarf_tag(&child) == DW_TAG_enumerator && dwarf_diename(&child))
            *APPEND(type->labels, type->label_count) = (struct data_label){
                dwarf_diename(&child), (int64_t)die_number(&child, DW_AT_const_value, 0)};
    }
}

/* The first range is the outermost array's. Each later one gets a type of its own. */
static void read_array(struct debuginfo *info, struct data_type *type, Dwarf_Die *die,
                       Dwarf_Die *range)
{
    Dwarf_Die next;
    if (dwarf_siblingof(range, &next) == 0) {
        struct data_type *inner = &add_type(info, &next)->type;
        read_array(info, inner, die, &next);
        type->element = inner;
    } else {
        type->element = type_of(info, die);
    }

    type->kind = DATA_ARRAY;
    type->count =
        die_number(range, DW_AT_count, die_number(range, DW_AT_upper_bound, UINT64_MAX) + 1);
    type->size = type->count * type->element->size;
    type->has_pointers = type->element->has_pointers;
}

static const char *typedef_name(Dwarf_Die *member)
{
    Dwarf_Die type = *member;
    while (die_follow(&type, DW_AT_type, &type)) {
        if (dwarf_tag(&type) == DW_TAG_typedef)
            return dwarf_diename(&type);
        if (dwarf_tag(&type) == DW_TAG_pointer_type)
            break;
    }
    return NULL;
}

/* UINT64_MAX if only the running program knows, as for a virtual base class. */
static uint64_t bit_place(Dwarf_Die *die, const struct data_member *member)
{
    uint64_t bytes = die_number(die, DW_AT_data_member_location, UINT64_MAX);
    if (!dwarf_hasattr(die, DW_AT_data_member_location))
        return die_number(die, DW_AT_data_bit_offset, 0);
    if (bytes == UINT64_MAX)
        return bytes;
    if (!dwarf_hasattr(die, DW_AT_bit_offset))
        return bytes * CHAR_BIT;

    /* The older form counts from the highest bit. */
    return (bytes + die_number(die, DW_AT_byte_size, member->type->size)) * CHAR_BIT -
           die_number(die, DW_AT_bit_offset, 0) - member->bits;
}

static void add_member(struct data_type *type, struct data_member member)
{
    *APPEND(type->members, type->member_count) = member;
    type->has_pointers |= member.type->has_pointers;
    type->has_vtable |= member.is_base ? member.type->has_vtable && member.offset == 0
                                       : member.name && strncmp(member.name, "_vptr", 5) == 0;
}

static void read_member(struct debuginfo *info, struct data_type *type, Dwarf_Die *die,
                        uint64_t usual_access)
{
    struct data_member member = {
        .name = dwarf_diename(die),
        .type_name = typedef_name(die),
        .type = type_of(info, die),
        .bits = (uint8_t)die_number(die, DW_AT_bit_size, 0),
        .is_base = dwarf_tag(die) == DW_TAG_inheritance,
        .is_hidden = die_number(die, DW_AT_accessibility, usual_access) != DW_ACCESS_public,
    };
    uint64_t place = bit_place(die, &member);
    member.offset = place / CHAR_BIT;
    member.first_bit = place % CHAR_BIT;
    if (member.offset + (member.bits ? 1 : member.type->size) <= type->size)
        add_member(type, member);
}

static void read_record(struct debuginfo *info, struct data_type *type, Dwarf_Die *die)
{
    /* The nodes of C++ containers keep their value in such bytes. */
    bool is_storage = type->name && (strncmp(type->name, "__aligned_membuf<", 17) == 0 ||
                                     strncmp(type->name, "__aligned_buffer<", 17) == 0);
    uint64_t access = dwarf_tag(die) == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
    type->kind = dwarf_tag(die) == DW_TAG_union_type ? DATA_UNION : DATA_STRUCT;

    Dwarf_Die child;
    FOR_EACH_CHILD (&child, die) {
        int tag = dwarf_tag(&child);
        if (is_storage && tag == DW_TAG_template_type_parameter)
            add_member(type, (struct data_member){.type = type_of(info, &child)});
        else if (!is_storage && (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
                 !dwarf_hasattr(&child, DW_AT_declaration))
            read_member(info, type, &child, access);
    }
}

static void fill_type(struct debuginfo *info, struct data_type *type, Dwarf_Die *die)
{
    Dwarf_Die range;
    type->size = die_number(die, DW_AT_byte_size, 0);
    switch (dwarf_tag(die)) {
    case DW_TAG_base_type:
        read_number(type, die);
        break;
    case DW_TAG_enumeration_type:
        read_enum(info, type, die);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        *type = (struct data_type){DATA_POINTER, .size = sizeof(uint64_t), .has_pointers = true};
        break;
    case DW_TAG_array_type:
        if (dwarf_child(die, &range) == 0)
            read_array(info, type, die, &range);
        break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        if (!dwarf_hasattr(die, DW_AT_declaration))
            read_record(info, type, die);
        break;
    default:
        break;
    }
}

static const struct data_type *read_type(struct debuginfo *info, Dwarf_Die *die)
{
    struct known_type wanted;
    if (dwarf_peel_type(die, &wanted.die) != 0)
        return &opaque;
    die_follow(&wanted.die, DW_AT_signature, &wanted.die);

    struct known_type **found = tfind(&wanted, &info->types, compare_dies);
    if (found)
        return (*found)->type.kind == DATA_OPAQUE && (*found)->target ? (*found)->target
                                                                      : &(*found)->type;

    struct known_type *known = add_type(info, &wanted.die);
    Dwarf_Die definition;
    if (dwarf_hasattr(&wanted.die, DW_AT_declaration) &&
        index_find_definition(info, &wanted.die, &definition))
        return known->target = read_type(info, &definition);

    known->type.name = dwarf_diename(dwarf_diename(&wanted.die) ? &wanted.die : die);
    fill_type(info, &known->type, &wanted.die);
    return &known->type;
}

const struct data_type *type_of(struct debuginfo *info, Dwarf_Die *die)
{
    Dwarf_Die type;
    return die_follow(die, DW_AT_type, &type) ? read_type(info, &type) : &opaque;
}

const struct data_type *debuginfo_named_type(struct debuginfo *info, size_t place)
{
    return read_type(info, &info->named[place].die);
}

const struct data_type *data_target(const struct data_type *pointer)
{
    struct known_type *known = (struct known_type *)pointer;
    if (!known->target)
        known->target = type_of(known->info, &known->die);
    return known->target;
}

static void free_type(void *node)
{
    struct known_type *known = node;
    free(known->type.members);
    free(known->type.labels);
    free(known);
}

void types_free(struct debuginfo *info)
{
    tdestroy(info->types, free_type);
}
