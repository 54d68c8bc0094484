/* A program's first message, as the description that a module would export. */
#ifndef BRIDGE_GREETING_H
#define BRIDGE_GREETING_H

#include <msgpack.h>
#include <retick/game.h>

#include "core/declaration.h"

#define BRIDGE_PROTOCOL 1

/* Zeroed is empty. */
struct greeting {
    rtk_game game; /* without its callbacks */
    bool has_snapshots;
    bool has_pilot;
    struct declaration keeper; /* of its texts */
};

/* Free it whether this succeeds or not. The host checks what it says, as it does for a module. */
bool greeting_read(struct greeting *greeting, const msgpack_object *message, struct error *error);
void greeting_free(struct greeting *greeting);

#endif
