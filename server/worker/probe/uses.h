/* The list of what the game has taken from the machine. */
#ifndef PROBE_USES_H
#define PROBE_USES_H

#include "wire/wire.h"

/* Before the module is loaded. */
void uses_set_up(struct wire *wire);

/* Before each callback. */
void uses_set_frame(uint64_t frame);

/* From a stand-in, on any thread. The host's own calls are passed over. It keeps errno. */
void note_use(enum use_kind kind, const char *name);

#endif
