/* Allocation that does not fail. Every size that comes from outside is held to a stated limit
 * first, so running out of memory means that the machine has: the process says so and exits with
 * 2. Release all of these with free(). */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define NEVER_NULL __attribute__((returns_nonnull))

/* For a program that must outlive a shortage; call it before there are threads. The handler is told
 * how much could not be had, and returns true if it has freed some memory. It need not return. */
void memory_on_shortage(bool (*handler)(size_t size));

/* Zeroed. */
NEVER_NULL void *allocate(size_t count, size_t size);
NEVER_NULL void *reallocate(void *items, size_t count, size_t size);

/* Adds a zeroed item to an array that has only ever grown this way, and is a pointer to it:
 *
 *     *APPEND(list->items, list->count) = item;
 */
#define APPEND(items, count) \
    ((items) = make_room(items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])
NEVER_NULL void *make_room(void *items, size_t count, size_t size);

/* Either may be NULL. */
bool same_text(const char *a, const char *b);

/* NULL stays NULL. */
char *copy_text(const char *text);
NEVER_NULL char *copy_span(const char *text, size_t length);
NEVER_NULL PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* A list of texts that it owns. Zeroed is empty. */
struct texts {
    char **items;
    size_t count;
};

PRINTF_LIKE(2) void texts_add(struct texts *texts, const char *format, ...);
void texts_free(struct texts *texts);

#endif
