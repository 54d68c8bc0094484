/* A type as both builds have it, with its members matched by name. What only one build has is left
 * out, so a struct that gained a member differs in nothing. */
#ifndef WHY_SHAPE_H
#define WHY_SHAPE_H

#include "debuginfo/debuginfo.h"
#include "why.h"

enum shape_kind {
    SHAPE_NONE, /* there is nothing to compare, or no way to */
    SHAPE_NUMBER,
    SHAPE_POINTER,
    SHAPE_ARRAY,
    SHAPE_RECORD,
    SHAPE_VECTOR, /* std::vector, which begins with where its elements begin and end */
    SHAPE_STRING, /* std::string, which begins with its text and its length */
};

struct member_shape {
    const struct data_member *members[SIDES];
    struct shape *shape;
    uint64_t name_hash;
};

struct shape {
    const struct data_type *types[SIDES];
    enum shape_kind kind;
    bool is_identical; /* equal bytes are equal values */
    bool has_pointers;
    uint64_t name_hash;

    struct shape *element; /* of an array; for the others, see shape_target() */
    struct member_shape *members;
    size_t member_count;
};

/* Zeroed has none. It owns the shapes. */
struct shapes {
    void *tree;
};

struct shape *shape_of(struct shapes *shapes, const struct data_type *before,
                       const struct data_type *after);

/* What a pointer points to, or a vector holds. */
struct shape *shape_target(struct shapes *shapes, struct shape *shape);

/* Where an offset into one side's value lies in the other's. False if it has no such member. */
bool shape_move_offset(const struct shape *shape, enum side from, uint64_t *offset);

void shapes_free(struct shapes *shapes);

static inline enum side other_side(enum side side)
{
    return side == BEFORE ? AFTER : BEFORE;
}

uint64_t hash_name(uint64_t hash, const char *name);

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash * UINT64_C(0x100000001b3) + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

#endif
