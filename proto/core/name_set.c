#include "name_set.h"

#include <stdint.h>
#include <string.h>

#include "memory.h"

struct name_set name_set_open(size_t count)
{
    size_t size = 1;
    while (size <= 2 * count)
        size *= 2;
    return (struct name_set){allocate(size, sizeof(const char *)), size - 1};
}

void name_set_close(struct name_set *set)
{
    free(set->slots);
}

/* FNV-1a. */
static uint32_t hash_of(const char *name)
{
    uint32_t hash = UINT32_C(2166136261);
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * UINT32_C(16777619);
    return hash;
}

bool name_set_add(struct name_set *set, const char *name)
{
    size_t slot = hash_of(name) & set->mask;
    for (; set->slots[slot]; slot = (slot + 1) & set->mask) {
        if (strcmp(set->slots[slot], name) == 0)
            return false;
    }
    set->slots[slot] = name;
    return true;
}
