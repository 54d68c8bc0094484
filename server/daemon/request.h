/* A call of a method, from its arrival to its answer.
 *
 * A method's begin() either settles the request, with request_answer() or a refusal, or sets `next`
 * to be called whenever something may have changed, or hands it to a task. */
#ifndef DAEMON_REQUEST_H
#define DAEMON_REQUEST_H

#include "daemon.h"
#include "pack/pack.h"
#include "paths.h"
#include "rpc/message.h"

enum request_state {
    REQUEST_WAITING,
    REQUEST_BEGUN,
    REQUEST_ANSWERED,
    REQUEST_REFUSED,
};

struct request {
    TAILQ_ENTRY(request) link;
    struct daemon *daemon;
    struct client *client;
    struct simulation *simulation; /* or NULL */
    const struct method *method;   /* NULL if there is no such method */
    uint64_t id;
    bool wants_answer;

    enum request_state state;
    bool in_task;
    bool wants_rest;    /* its session is to be asked for no more frames */
    bool holds_session; /* its task uses the session, so the loop must leave that alone */
    void (*task)(struct request *request);
    void (*next)(struct request *request);
    void *work; /* the method's own, for its release() */

    /* A pause or a close has come after it. A query then has a moment left. */
    atomic_bool interrupted;
    _Atomic double deadline;

    size_t size;
    const uint8_t *bytes;       /* of the message, as it arrives */
    struct buffer message;      /* a copy, if it has had to wait or has kept its params */
    msgpack_zone *zone;         /* for those params, or NULL */
    struct buffer result_bytes; /* the whole response */
    size_t checked_capacity;    /* of those, when there last was memory to spare */
    struct map result;
    enum rpc_code code;
    struct error error; /* it is last, as it is large and need not be cleared */
};

/* Takes one whole msgpack value. False if it is not a message at all. */
bool request_arrive(struct daemon *daemon, struct client *client, const uint8_t *message,
                    size_t size, struct error *error);

/* Takes it as far as it goes for now. True once it is settled: then take it off its list, and
 * conclude it, which sends the answer and frees it. */
bool request_proceed(struct request *request);
void request_conclude(struct request *request);

/* Frees the one that is kept for the next arrival. */
void request_free_spare(struct daemon *daemon);

/* For begin(): the params again, to last as long as the request. NULL if it has been refused. */
const msgpack_object *request_keep_params(struct request *request);

/* Runs the task beside the loop, and then `next` on it, unless the task settles the request. */
void request_start_task(struct request *request, void (*task)(struct request *request),
                        void (*next)(struct request *request));

/* For a `next`: brings the session to rest, and then starts a task that has it to itself. */
void request_start_task_at_rest(struct request *request, void (*task)(struct request *request),
                                void (*next)(struct request *request));

/* Calls `read`, which packs those paths of the session's present frame and settles the request. If
 * they are large it is a task, and the session waits for it. */
void request_read_frame(struct request *request, const struct paths *paths,
                        void (*read)(struct request *request));

/* With what has been added to request->result. */
void request_answer(struct request *request);

/* Both are false. The first has its reason in request->error already. */
static inline bool request_refuse(struct request *request, enum rpc_code code)
{
    request->state = REQUEST_REFUSED;
    request->code = code;
    return false;
}

#define refuse(request, code, ...) \
    (error_set(&(request)->error, VERDICT_ERROR, __VA_ARGS__), request_refuse(request, code))

/* False too. */
bool request_refuse_for_memory(struct request *request);

/* False, with the request refused, once its result has grown past the limit, or into the memory
 * that the sessions need. */
bool request_result_fits(struct request *request);

#endif
