/* Messages to and from a game's program: each is a msgpack map, after its size as a u32. */
#ifndef BRIDGE_PEER_H
#define BRIDGE_PEER_H

#include <msgpack.h>

#include "core/buffer.h"
#include "pack/pack.h"

struct peer {
    int socket; /* which has a time-out, so that a wait is broken now and then */

    /* Asked at each time-out, and once more with `hung_up` if the other end is closed. */
    bool (*is_there)(bool hung_up);

    bool broken; /* there has been a failure, so the two are out of step */
    struct buffer request;
    struct buffer received;
    msgpack_zone *zone;
};

/* Begins a request, for the caller to add members to. */
struct map peer_begin(struct peer *peer, const char *call);
bool peer_send(struct peer *peer, struct error *error);

/* The message lasts until the next is received. */
bool peer_receive(struct peer *peer, msgpack_object *message, struct error *error);

/* Tells the program that no more is to come, and gives it a little while to hang up. */
void peer_close(struct peer *peer);

#endif
