/* A copy of this process that shares no state with it. fork() alone is not that: it drops threads
 * and children, and shares file offsets, pipes and some memory. */
#ifndef OS_SELF_COPY_H
#define OS_SELF_COPY_H

#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

#include "core/error.h"

/* The largest file, open for both reading and writing, that a copy is given its own copy of. */
#define MOST_COPIED_FILE_BYTES (64 << 20)

struct file_identity {
    dev_t device;
    ino_t inode;
};

/* What the process has from the start, as from a debugger or an emulator. None of it stands in the
 * way of a copy. */
struct endowment {
    long threads;
    long shared_mappings;
    struct file_identity output; /* stderr */
    struct file_identity *files;
    size_t file_count;
};

void endowment_take_stock(struct endowment *endowment);
void endowment_free(struct endowment *endowment);

struct self_copy {
    struct endowment *endowment;
    bool (*is_spared)(int file); /* descriptors that the caller deals with itself */
    int output;                  /* for the copy, in place of each descriptor of stderr's file */
    _Atomic int32_t *id;         /* in shared memory. It is set to the copy's process id */
};

enum self_copy_result {
    COPY_REFUSED, /* the error says why, as in "it has 2 threads of its own" */
    IN_ORIGINAL,
    IN_COPY,
};

/* The copy is born an orphan: see orphans_begin_adopting(). */
enum self_copy_result self_copy(const struct self_copy *request, struct error *error);

#endif
