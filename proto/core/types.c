#include "types.h"

#include <string.h>

#include "memory.h"

static const char *const type_names[] = {
    [RTK_BOOL] = "bool", [RTK_I8] = "i8",       [RTK_U8] = "u8",   [RTK_I16] = "i16",
    [RTK_U16] = "u16",   [RTK_I32] = "i32",     [RTK_U32] = "u32", [RTK_I64] = "i64",
    [RTK_U64] = "u64",   [RTK_F32] = "f32",     [RTK_F64] = "f64", [RTK_TEXT] = "text",
    [RTK_FILE] = "file", [RTK_BYTES] = "bytes",
};

static const char *const role_names[] = {
    [RTK_KEY] = "key",           [RTK_POSITION] = "position", [RTK_ROTATION] = "rotation",
    [RTK_BOX_MIN] = "box_min",   [RTK_BOX_MAX] = "box_max",   [RTK_PARENT] = "parent",
    [RTK_VERTICES] = "vertices", [RTK_AHEAD] = "ahead",       [RTK_EXACT] = "exact",
};

static uint32_t find(const char *const *names, size_t count, const char *name)
{
    for (uint32_t i = 1; i < count; i++) {
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0)
            return i;
    }
    return 0;
}

const char *type_name(uint32_t type)
{
    return type < COUNT_OF(type_names) ? type_names[type] : NULL;
}

const char *role_name(uint32_t role)
{
    return role < COUNT_OF(role_names) ? role_names[role] : NULL;
}

uint32_t type_named(const char *name)
{
    return find(type_names, COUNT_OF(type_names), name);
}

uint32_t role_named(const char *name)
{
    return find(role_names, COUNT_OF(role_names), name);
}

uint32_t type_width(uint32_t type)
{
    static const uint8_t widths[] = {
        [RTK_BOOL] = 1, [RTK_I8] = 1,  [RTK_U8] = 1,  [RTK_I16] = 2, [RTK_U16] = 2, [RTK_I32] = 4,
        [RTK_U32] = 4,  [RTK_I64] = 8, [RTK_U64] = 8, [RTK_F32] = 4, [RTK_F64] = 8,
    };
    return type < COUNT_OF(widths) ? widths[type] : 0;
}
