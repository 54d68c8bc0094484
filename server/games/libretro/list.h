/* A setting that is a list: "name=value, name=value". */
#ifndef LIBRETRO_LIST_H
#define LIBRETRO_LIST_H

#include "bytes/envelope.h"

#define MOST_ENTRIES 256

/* Zeroed is empty. */
struct list {
    struct entry {
        const char *name;
        const char *value;
    } entries[MOST_ENTRIES];
    uint32_t count;
    char *text; /* which the entries point into */
};

/* Commas or semicolons part the entries, and spaces around a name or a value do not count. Free it
 * whether this succeeds or not. */
bool list_parse(struct list *list, const char *setting, const char *text, rtk_refusal *refusal);
void list_free(struct list *list);

/* NULL if it has no such name. */
const char *list_value(const struct list *list, const char *name);

#endif
