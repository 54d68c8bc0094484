/* Keeps the loop awake between the requests of a client that sends each right after the last
 * answer, as a training loop does. A slower client, or a session in real time, never starts it. */
#ifndef DAEMON_BUSY_POLL_H
#define DAEMON_BUSY_POLL_H

#include <uv.h>

#include "wire/spin.h"

struct busy_poll {
    uv_idle_t idle;
    struct spin spin;
    double last_event;
    unsigned streak; /* of events that each came soon after the last */
};

void busy_poll_init(struct busy_poll *busy_poll, uv_loop_t *loop);

/* Call it for a request, or for a frame that a step was waiting for. */
void busy_poll_note_event(struct busy_poll *busy_poll);

/* Whether those are coming fast. */
bool busy_poll_is_hurried(const struct busy_poll *busy_poll);

/* If they are, stays awake for the next. Call it once a client has had all its answers. */
void busy_poll_keep(struct busy_poll *busy_poll);

#endif
