/* Makes a program look like a module: each callback of its rtk_game is one request and one answer.
 * docs/programs.md has the protocol. A game has no context but its process, so there is one bridge
 * at a time. */
#ifndef BRIDGE_BRIDGE_H
#define BRIDGE_BRIDGE_H

#include <retick/game.h>

#include "peer.h"

/* Takes over the peer, and waits for its greeting. `add_source` goes on from a digest with that of
 * a file; `digest` covers those that are known already. Close it whether this succeeds or not. */
const rtk_game *bridge_open(struct peer peer, uint64_t digest,
                            uint64_t (*add_source)(uint64_t digest, const char *path),
                            struct error *error);
void bridge_close(void);

#endif
