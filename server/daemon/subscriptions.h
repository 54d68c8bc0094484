/* The clients that watch a session. One that falls behind loses frames, and is told how many. */
#ifndef DAEMON_SUBSCRIPTIONS_H
#define DAEMON_SUBSCRIPTIONS_H

#include "paths.h"

struct client;
struct simulation;

/* Zeroed is empty. */
struct subscriptions {
    struct subscription {
        struct client *client;
        struct paths paths;
        uint64_t every;
        uint64_t dropped; /* since the last notification */
    } * items;
    size_t count;
};

/* Takes over the paths. It replaces the client's earlier subscription. */
void subscriptions_add(struct subscriptions *subscriptions, struct subscription subscription);

/* False if the client had none. */
bool subscriptions_remove(struct subscriptions *subscriptions, const struct client *client);

/* These tell of the session's present frame, and of its end. The latter ends them all. */
void subscriptions_send_frame(struct simulation *simulation);
void subscriptions_send_end(struct simulation *simulation);

#endif
