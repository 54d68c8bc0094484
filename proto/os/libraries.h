/* The files that a game's build id is made of. */
#ifndef OS_LIBRARIES_H
#define OS_LIBRARIES_H

#include "core/memory.h"

/* Adds the path of every shared object in this process, in the order of loading, but for the C and
 * C++ runtimes and the sanitizers'. */
void libraries_list(struct texts *paths);

/* The function that this program hides by exporting one of the same name. It must exist. */
void *library_next(const char *name);

/* A symbol of a library that is loaded already, or NULL. */
void *library_symbol(const char *library, const char *name);

#endif
