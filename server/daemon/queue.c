#include "queue.h"

#include <assert.h>

#include "client.h"
#include "methods.h"

void queue_init(struct queue *queue)
{
    *queue = (struct queue){0};
    TAILQ_INIT(&queue->requests);
}

void queue_add(struct queue *queue, struct request *request)
{
    const struct request *last = TAILQ_LAST(&queue->requests, request_list);
    assert(!last || (!request->in_task && request->state == REQUEST_WAITING));
    queue->may_have_several_clients =
        last && (queue->may_have_several_clients || last->client != request->client);
    TAILQ_INSERT_TAIL(&queue->requests, request, link);
}

void queue_remove_first(struct queue *queue)
{
    struct request *first = queue_first(queue);
    assert(first && !first->in_task);
    TAILQ_REMOVE(&queue->requests, first, link);
}

static bool only_reads(const struct request *request)
{
    return request->method && request->method->only_reads;
}

static struct request *choose_among_clients(struct queue *queue)
{
    const struct client *first_client = queue_first(queue)->client;
    struct request *chosen = NULL;
    bool several = false;
    struct request *request;
    TAILQ_FOREACH(request, &queue->requests, link)
    {
        several |= request->client != first_client;
        if (client_is_congested(request->client))
            continue;
        if (!only_reads(request))
            return chosen ? chosen : request;
        if (!chosen || client_has_waited_longer(request->client, chosen->client))
            chosen = request;
    }
    queue->may_have_several_clients = several;
    return chosen;
}

struct request *queue_choose(struct queue *queue)
{
    struct request *first = queue_first(queue);
    if (!first || first->in_task || first->state != REQUEST_WAITING)
        return first;
    if (!queue->may_have_several_clients)
        return client_is_congested(first->client) ? NULL : first;

    struct request *chosen = choose_among_clients(queue);
    if (chosen && chosen != first) {
        TAILQ_REMOVE(&queue->requests, chosen, link);
        TAILQ_INSERT_HEAD(&queue->requests, chosen, link);
    }
    return chosen;
}
