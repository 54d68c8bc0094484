/* The requests that wait for one session. Only the first is ever under way.
 *
 * They are served in order of arrival, with two exceptions. Clients take turns among requests that
 * only read. And the requests of a client that is not reading its answers let others go ahead. */
#ifndef DAEMON_QUEUE_H
#define DAEMON_QUEUE_H

#include "daemon.h"

struct queue {
    struct request_list requests;
    bool may_have_several_clients;
};

void queue_init(struct queue *queue);
void queue_add(struct queue *queue, struct request *request);
void queue_remove_first(struct queue *queue);

/* NULL if it is empty. */
static inline struct request *queue_first(const struct queue *queue)
{
    return TAILQ_FIRST(&queue->requests);
}

/* Moves the request whose turn it is to the front, and returns it. NULL if none can go on. */
struct request *queue_choose(struct queue *queue);

#endif
