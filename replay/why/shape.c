#include "shape.h"

#include <search.h>

#include "trace/digest.h"

uint64_t hash_name(uint64_t hash, const char *name)
{
    return name ? digest_bytes(hash, name, strlen(name)) : hash;
}

static int compare_types(const void *first, const void *second)
{
    const struct shape *a = first, *b = second;
    return memcmp(a->types, b->types, sizeof a->types);
}

static bool is_named(const struct data_type *type, const char *prefix)
{
    return type->name && strncmp(type->name, prefix, strlen(prefix)) == 0;
}

/* NULL unless a pointer is what it begins with. */
static const struct data_type *first_pointer(const struct data_type *type)
{
    for (size_t i = 0; i < type->member_count; i++) {
        const struct data_member *member = &type->members[i];
        const struct data_type *found = member->offset ? NULL : first_pointer(member->type);
        if (found)
            return found;
    }
    return type->kind == DATA_POINTER ? type : NULL;
}

/* What a game tells retick about itself is no state, and its offsets move with any new member. Nor
 * is a lock, which tells whether another thread happens to have gone to sleep yet. */
static bool holds_no_state(const struct data_type *type)
{
    static const char *const names[] = {
        "rtk_field",       "rtk_channel",    "rtk_setting",      "rtk_game",          "sem_t",
        "pthread_mutex_t", "pthread_cond_t", "pthread_rwlock_t", "pthread_barrier_t", "mtx_t",
        "cnd_t",
    };
    for (size_t i = 0; type->name && i < COUNT_OF(names); i++) {
        if (strcmp(type->name, names[i]) == 0)
            return true;
    }
    return false;
}

static enum shape_kind kind_of(const struct data_type *type)
{
    const uint64_t word = sizeof(uint64_t);
    switch (type->kind) {
    case DATA_OPAQUE:
        return SHAPE_NONE;
    case DATA_POINTER:
        return SHAPE_POINTER;
    case DATA_ARRAY:
        return SHAPE_ARRAY;
    case DATA_STRUCT:
    case DATA_UNION:
        if (holds_no_state(type))
            return SHAPE_NONE;
        if (is_named(type, "vector<") && type->size == 3 * word && first_pointer(type))
            return SHAPE_VECTOR;
        if (is_named(type, "basic_string<char,") && type->size == 4 * word)
            return SHAPE_STRING;
        return SHAPE_RECORD;
    default:
        return SHAPE_NUMBER;
    }
}

static bool same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool members_match(const struct data_member *a, const struct data_member *b)
{
    return same_name(a->name, b->name) && a->is_base == b->is_base &&
           (!a->is_base || same_name(a->type->name, b->type->name));
}

/* Anonymous members are matched in their order. */
static const struct data_member *find_member(const struct data_type *const types[SIDES],
                                             size_t place)
{
    const struct data_member *wanted = &types[BEFORE]->members[place];
    size_t earlier = 0;
    for (size_t i = 0; !wanted->name && i < place; i++)
        earlier += members_match(wanted, &types[BEFORE]->members[i]);
    for (size_t i = 0; i < types[AFTER]->member_count; i++) {
        if (members_match(wanted, &types[AFTER]->members[i]) && earlier-- == 0)
            return &types[AFTER]->members[i];
    }
    return NULL;
}

static void match_members(struct shapes *shapes, struct shape *shape)
{
    for (size_t i = 0; i < shape->types[BEFORE]->member_count; i++) {
        const struct data_member *before = &shape->types[BEFORE]->members[i];
        const struct data_member *after = find_member(shape->types, i);
        struct shape *inner = after ? shape_of(shapes, before->type, after->type) : NULL;
        if (inner)
            *APPEND(shape->members, shape->member_count) =
                (struct member_shape){{before, after}, inner, hash_name(0, before->name)};
        shape->is_identical &= inner && inner->is_identical && before->offset == after->offset &&
                               before->first_bit == after->first_bit && before->bits == after->bits;
    }
}

static bool same_labels(const struct data_type *a, const struct data_type *b)
{
    bool same = a->label_count == b->label_count;
    for (size_t i = 0; same && i < a->label_count; i++)
        same = a->labels[i].value == b->labels[i].value &&
               strcmp(a->labels[i].name, b->labels[i].name) == 0;
    return same;
}

struct shape *shape_of(struct shapes *shapes, const struct data_type *before,
                       const struct data_type *after)
{
    struct shape wanted = {.types = {before, after}};
    struct shape **found = tfind(&wanted, &shapes->tree, compare_types);
    if (found)
        return *found;

    struct shape *shape = allocate(1, sizeof *shape);
    *shape = (struct shape){
        .types = {before, after},
        .kind = kind_of(before) == kind_of(after) ? kind_of(before) : SHAPE_NONE,
        .is_identical = before->kind == after->kind && before->size == after->size &&
                        before->is_signed == after->is_signed && same_labels(before, after),
        .has_pointers = before->has_pointers || after->has_pointers,
        .name_hash = hash_name(0, before->name),
    };
    tsearch(shape, &shapes->tree, compare_types);

    if (shape->kind == SHAPE_RECORD)
        match_members(shapes, shape);
    if (shape->kind == SHAPE_ARRAY) {
        shape->element = shape_of(shapes, before->element, after->element);
        shape->is_identical &= shape->element->is_identical;
    }
    return shape;
}

struct shape *shape_target(struct shapes *shapes, struct shape *shape)
{
    if (!shape->element)
        shape->element = shape_of(shapes, data_target(first_pointer(shape->types[BEFORE])),
                                  data_target(first_pointer(shape->types[AFTER])));
    return shape->element;
}

bool shape_move_offset(const struct shape *shape, enum side from, uint64_t *offset)
{
    enum side to = other_side(from);
    if (shape->is_identical || *offset == 0)
        return true;

    if (shape->kind == SHAPE_ARRAY && shape->element->types[from]->size) {
        uint64_t size = shape->element->types[from]->size, index = *offset / size;
        *offset %= size;
        bool moved = shape_move_offset(shape->element, from, offset);
        *offset += index * shape->element->types[to]->size;
        return moved;
    }

    for (size_t i = 0; i < shape->member_count; i++) {
        const struct member_shape *member = &shape->members[i];
        uint64_t inner = *offset - member->members[from]->offset;
        if (inner < member->members[from]->type->size &&
            shape_move_offset(member->shape, from, &inner)) {
            *offset = member->members[to]->offset + inner;
            return true;
        }
    }
    return false;
}

static void free_shape(void *shape)
{
    free(((struct shape *)shape)->members);
    free(shape);
}

void shapes_free(struct shapes *shapes)
{
    tdestroy(shapes->tree, free_shape);
    shapes->tree = NULL;
}
