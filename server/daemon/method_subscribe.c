/* subscribe and unsubscribe. */
#include "client.h"
#include "methods.h"
#include "simulation.h"

static void answer(struct request *request)
{
    map_natural(request->result, "frame", request->simulation->live.session->frame.number);
    request_answer(request);
}

static void begin_subscribe(struct request *request, const msgpack_object *params)
{
    struct simulation *simulation = request->simulation;
    const struct schema *schema = &simulation->live.session->header.schema;
    struct subscription subscription = {
        .client = request->client,
        .every = param_natural(params, "every", 1),
    };

    if (subscription.every == 0)
        refuse(request, RPC_BAD_PARAMS, "every must be at least 1");
    else if (!paths_read(&subscription.paths, schema, param(params, "paths"), &request->error))
        request_refuse(request, RPC_BAD_PATH);
    else
        answer(request);

    /* The client may have left while the request was waiting for its turn. */
    if (request->state == REQUEST_ANSWERED && client_output(request->client))
        subscriptions_add(&simulation->subscriptions, subscription);
    else
        paths_free(&subscription.paths);
}

static void begin_unsubscribe(struct request *request, const msgpack_object *params)
{
    if (param(params, "paths") || param(params, "every"))
        map_text(request->result, "note",
                 "the whole subscription ends, whatever paths or every say");
    subscriptions_remove(&request->simulation->subscriptions, request->client);
    answer(request);
}

const struct method subscribe_method = {
    .name = "subscribe",
    .params = {SESSION_PARAM, {"paths", PARAM_PATHS, false}, {"every", PARAM_FRAME, false}},
    .begin = begin_subscribe,
};

/* It takes the same params, so that a client can send the same map. */
const struct method unsubscribe_method = {
    .name = "unsubscribe",
    .params = {SESSION_PARAM, {"paths", PARAM_PATHS, false}, {"every", PARAM_FRAME, false}},
    .begin = begin_unsubscribe,
};
