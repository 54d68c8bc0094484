/* Reads the files of the code that this process has loaded, for a build id. They are the very files
 * that were loaded, whatever has since become of their paths. Runtimes are left out. */
#ifndef OS_LOADED_CODE_H
#define OS_LOADED_CODE_H

#include <stdint.h>

#include "core/memory.h"

/* Zeroed but for the first two, nothing has been read. */
struct loaded_code {
    /* Gets each file in blocks of 64 KiB. Build ids rest on that size. */
    void (*take)(void *context, const void *block, size_t size);
    void *context;

    uintptr_t *seen; /* where each object lies */
    size_t seen_count;
};

/* Reads every shared object that has not been seen, in the order of loading. `early_file` is one of
 * them that was opened before it was loaded, or -1. */
void loaded_code_read_new(struct loaded_code *code, int early_file);

/* Reads the object that holds a function and the libraries that it needs, in the order in which
 * dlopen() would load them. All others count as seen. True if that object is the program itself. */
bool loaded_code_read_around(struct loaded_code *code, const void *function);

void loaded_code_free(struct loaded_code *code);

#endif
