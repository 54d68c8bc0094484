/* Shared libraries, by name. */
#ifndef OS_LIBRARIES_H
#define OS_LIBRARIES_H

#include "core/memory.h"

/* Whether a loaded object is no part of a game: the C and C++ runtimes, iconv's modules, the
 * sanitizers', and what has no path, as the program itself. */
bool library_is_runtime(const char *path);

/* The first library that an open file needs, of those whose names begin so. The caller frees it.
 * NULL if there is none, or the file is no library for this machine. */
char *library_needed_by(int file, const char *prefix);

/* The function that this program hides by exporting one of the same name. It must exist. */
void *library_next(const char *name);

/* A symbol of a library that is loaded already, or NULL. */
void *library_symbol(const char *library, const char *name);

#endif
