/* Finds the name that a user most likely meant:
 *
 *     struct nearest nearest = {.typed = name};
 *     for (...)
 *         nearest_offer(&nearest, known_name);
 *     error_set(error, ...);
 *     return nearest_suggest(&nearest, error);
 */
#ifndef CORE_NEAREST_H
#define CORE_NEAREST_H

#include <stddef.h>

#include "error.h"

struct nearest {
    const char *typed;
    const char *best; /* borrowed from an offer; NULL before the first */
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *name);

/* Adds the best offer to the error's message, if there was any. */
void nearest_append(const struct nearest *nearest, struct error *error);

/* The same, and false. */
static inline bool nearest_suggest(const struct nearest *nearest, struct error *error)
{
    nearest_append(nearest, error);
    return false;
}

#endif
