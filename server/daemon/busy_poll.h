/* Keeps the loop awake between the requests of a client that sends each right after the last
 * answer, as a training loop does. A slower client, or a session in real time, never starts it. */
#ifndef DAEMON_BUSY_POLL_H
#define DAEMON_BUSY_POLL_H

#include <uv.h>

#include "wire/spin.h"

struct vigil {
    uv_idle_t idle;
    struct spin spin;
    double last_event;
    unsigned streak; /* of events that each came soon after the last */
};

void vigil_init(struct vigil *vigil, uv_loop_t *loop);

/* Tells of a request, or of a frame that a step was waiting for. */
void vigil_note_event(struct vigil *vigil);

/* Whether those are coming fast. */
bool vigil_is_hurried(const struct vigil *vigil);

/* If they are, stays awake for the next. Call it once a client has had all its answers. */
void vigil_keep(struct vigil *vigil);

#endif
