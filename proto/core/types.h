/* What each type and role of retick/game.h is called, and what kind of thing it is. */
#ifndef CORE_TYPES_H
#define CORE_TYPES_H

#include <retick/game.h>

/* "f32", "position"; NULL for a number that is no type or role. */
const char *type_name(uint32_t type);
const char *role_name(uint32_t role);

/* 0 for a name that is none. */
uint32_t type_named(const char *name);
uint32_t role_named(const char *name);

/* The bytes in a bool or a number; 0 for other types. */
uint32_t type_width(uint32_t type);

static inline bool type_is_integer(uint32_t type)
{
    return type >= RTK_I8 && type <= RTK_U64;
}

static inline bool type_is_signed(uint32_t type)
{
    return type == RTK_I8 || type == RTK_I16 || type == RTK_I32 || type == RTK_I64;
}

static inline bool type_is_float(uint32_t type)
{
    return type == RTK_F32 || type == RTK_F64;
}

static inline bool type_is_number(uint32_t type)
{
    return type_is_integer(type) || type_is_float(type);
}

#endif
