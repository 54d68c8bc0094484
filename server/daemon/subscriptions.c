#include "subscriptions.h"

#include "client.h"
#include "rpc/message.h"
#include "simulation.h"

void subscriptions_add(struct subscriptions *subscriptions, struct subscription subscription)
{
    subscriptions_remove(subscriptions, subscription.client);
    subscriptions->items =
        reallocate(subscriptions->items, subscriptions->count + 1, sizeof subscription);
    subscriptions->items[subscriptions->count++] = subscription;
}

bool subscriptions_remove(struct subscriptions *subscriptions, const struct client *client)
{
    for (size_t i = 0; i < subscriptions->count; i++) {
        if (subscriptions->items[i].client == client) {
            paths_free(&subscriptions->items[i].paths);
            subscriptions->items[i] = subscriptions->items[--subscriptions->count];
            return true;
        }
    }
    return false;
}

static struct map begin_notification(const struct simulation *simulation, const char *method,
                                     const struct subscription *subscription)
{
    struct buffer *message = &simulation->daemon->notification;
    message->size = 0;
    rpc_begin_notification(message, method);

    struct map params = map_begin(message);
    map_natural(params, "session", simulation->id);
    map_natural(params, "frame", simulation->live.session->frame.number);
    map_natural(params, "dropped", subscription->dropped);
    return params;
}

/* False if the message is too large, or the client has left. */
static bool deliver(const struct subscription *subscription, const struct buffer *message)
{
    struct buffer *output =
        message->size <= RPC_MAX_RESULT_BYTES ? client_output(subscription->client) : NULL;
    if (output)
        buffer_add(output, message->data, message->size);
    return output != NULL;
}

static bool send_frame(const struct simulation *simulation, const struct subscription *subscription)
{
    if (client_is_behind(subscription->client))
        return false;

    struct map params = begin_notification(simulation, "frame", subscription);
    paths_pack(params, &subscription->paths, &simulation->live.session->frame);
    return deliver(subscription, params.out);
}

void subscriptions_send_frame(struct simulation *simulation)
{
    for (size_t i = 0; i < simulation->subscriptions.count; i++) {
        struct subscription *subscription = &simulation->subscriptions.items[i];
        if (simulation->live.session->frame.number % subscription->every != 0)
            continue;
        if (send_frame(simulation, subscription))
            subscription->dropped = 0;
        else
            subscription->dropped++;
    }
}

void subscriptions_send_end(struct simulation *simulation)
{
    struct subscriptions *subscriptions = &simulation->subscriptions;
    for (size_t i = 0; i < subscriptions->count; i++) {
        struct map params = begin_notification(simulation, "end", &subscriptions->items[i]);
        simulation_describe_end(simulation, params);
        deliver(&subscriptions->items[i], params.out);
        paths_free(&subscriptions->items[i].paths);
    }
    free(subscriptions->items);
    *subscriptions = (struct subscriptions){0};
}
