/* What a process has mapped into its memory. */
#ifndef OS_MAPPINGS_H
#define OS_MAPPINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "core/memory.h"

struct mapping {
    uintptr_t start, end;
    bool is_readable, is_writable, is_executable, is_shared;
    uint64_t device,
        inode; /* to compare with another mapping's: stat() may number them otherwise */
};

/* In order of address, for the caller to free. NULL where there is no /proc. */
struct mapping *mappings_list(size_t *count);

/* The same for another process. `paths` may be NULL; else it gets the file of each, or "". */
struct mapping *mappings_of(pid_t process, size_t *count, struct texts *paths);

#endif
