/* The rows that a program has given for the next frame, packed and checked. */
#ifndef EMBED_PENDING_INPUTS_H
#define EMBED_PENDING_INPUTS_H

#include "host/host.h"

/* Zeroed is closed. */
struct given {
    struct host *host;
    struct table *tables; /* for each channel */
    bool *touched;
    struct table trial;
};

void given_open(struct given *given, struct host *host);

/* While the host is still open. */
void given_close(struct given *given);

/* Adds rows in the game's own struct: all of them, or none. */
bool given_add(struct given *given, uint32_t channel, const void *rows, uint32_t count,
               struct error *error);

/* Moves them into the frame that the host has begun. */
void given_hand_over(struct given *given);

#endif
