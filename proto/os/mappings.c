#include "mappings.h"

#include <stdio.h>
#include <string.h>

/* As in: 7f10-7f20 rw-p 00001000 08:01 1234 /path */
static struct mapping parse(char *at)
{
    struct mapping mapping = {.start = strtoull(at, &at, 16)};
    mapping.end = strtoull(at + 1, &at, 16);
    mapping.is_readable = at[1] == 'r';
    mapping.is_executable = at[3] == 'x';
    mapping.is_writable = at[2] == 'w';
    mapping.is_shared = at[4] == 's';
    strtoull(at + 5, &at, 16);
    mapping.device = strtoull(at, &at, 16) << 32;
    mapping.device |= strtoull(at + 1, &at, 16);
    mapping.inode = strtoull(at, &at, 10);
    return mapping;
}

static struct mapping *read_list(const char *list, size_t *count, struct texts *paths)
{
    *count = 0;
    FILE *file = fopen(list, "re");
    if (!file)
        return NULL;

    struct mapping *mappings = NULL;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        *APPEND(mappings, *count) = parse(line);
        const char *path = line + strcspn(line, "/");
        if (paths)
            texts_add(paths, "%.*s", (int)strcspn(path, "\n"), path);
    }
    free(line);
    fclose(file);
    return mappings;
}

struct mapping *mappings_list(size_t *count)
{
    return read_list("/proc/self/maps", count, NULL);
}

struct mapping *mappings_of(pid_t process, size_t *count, struct texts *paths)
{
    char *list = format_text("/proc/%d/maps", process);
    struct mapping *mappings = read_list(list, count, paths);
    free(list);
    return mappings;
}
