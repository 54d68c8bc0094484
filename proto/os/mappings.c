#include "mappings.h"

#include <stdio.h>

#include "core/memory.h"

/* As in: 7f10-7f20 rw-p 00001000 08:01 1234 /path */
static struct mapping parse(char *at)
{
    struct mapping mapping = {.start = strtoull(at, &at, 16)};
    mapping.end = strtoull(at + 1, &at, 16);
    mapping.is_writable = at[2] == 'w';
    mapping.is_shared = at[4] == 's';
    strtoull(at + 5, &at, 16);
    mapping.device = strtoull(at, &at, 16) << 32;
    mapping.device |= strtoull(at + 1, &at, 16);
    mapping.inode = strtoull(at, &at, 10);
    return mapping;
}

struct mapping *mappings_list(size_t *count)
{
    *count = 0;
    FILE *file = fopen("/proc/self/maps", "re");
    if (!file)
        return NULL;

    struct mapping *mappings = NULL;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        *APPEND(mappings, *count) = parse(line);
    free(line);
    fclose(file);
    return mappings;
}
