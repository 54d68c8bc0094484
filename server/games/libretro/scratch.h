/* A folder for the files of one run: its ROM, and what the core saves. It goes when the last
 * process that uses it ends, clones included. What a killed one leaves, the next run removes. */
#ifndef LIBRETRO_SCRATCH_H
#define LIBRETRO_SCRATCH_H

#include "bytes/envelope.h"

/* Zeroed is closed. */
struct scratch {
    /* The same on every machine, since a core may keep them in its state. */
    char roms[sizeof "/dev/fd/2147483647/roms"];
    char saves[sizeof "/dev/fd/2147483647/saves"];

    int folder;
    void *claim;
};

/* Close it whether this succeeds or not. */
bool scratch_open(struct scratch *scratch, rtk_refusal *refusal);
void scratch_close(struct scratch *scratch);

#endif
