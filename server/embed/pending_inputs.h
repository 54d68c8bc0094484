/* The rows that a program has given for the next frame, packed and checked. */
#ifndef EMBED_PENDING_INPUTS_H
#define EMBED_PENDING_INPUTS_H

#include "host/host.h"

/* Zeroed is closed. */
struct pending_inputs {
    struct host *host;
    struct table *tables; /* for each channel */
    bool *touched;
    struct table trial;
};

void pending_inputs_open(struct pending_inputs *pending, struct host *host);

/* While the host is still open. */
void pending_inputs_close(struct pending_inputs *pending);

/* Adds rows in the game's own struct: all of them, or none. */
bool pending_inputs_add(struct pending_inputs *pending, uint32_t channel, const void *rows,
                        uint32_t count, struct error *error);

/* Moves them into the frame that the host has begun. */
void pending_inputs_hand_over(struct pending_inputs *pending);

#endif
