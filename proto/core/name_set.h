/* Finds a name that is given twice, in time that does not grow with their number. */
#ifndef CORE_NAME_SET_H
#define CORE_NAME_SET_H

#include <stdbool.h>
#include <stddef.h>

struct name_set {
    const char **slots;
    size_t mask;
};

/* With room for that many. */
struct name_set name_set_open(size_t count);
void name_set_close(struct name_set *set);

/* It borrows the name. False if it has that one already. */
bool name_set_add(struct name_set *set, const char *name);

#endif
