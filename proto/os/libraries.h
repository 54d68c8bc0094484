/* The files that a game's build id is made of. */
#ifndef OS_LIBRARIES_H
#define OS_LIBRARIES_H

#include "core/memory.h"

/* Adds the path of every shared object in this process, in the order of loading, but for the C and
 * C++ runtimes and the sanitizers'. */
void libraries_list(struct texts *paths);

#endif
