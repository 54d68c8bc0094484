/* The envelopes of msgpack-RPC, and the words that name an error. docs/socket.md describes both. */
#ifndef RPC_MESSAGE_H
#define RPC_MESSAGE_H

#include "core/buffer.h"
#include "pack/unpack.h"

enum {
    RPC_PROTOCOL = 1,
    RPC_MAX_REQUEST_BYTES = 16 << 20,
    RPC_MAX_REQUEST_ITEMS = 256 * 1024,
    RPC_MAX_RESULT_BYTES = 64 << 20,
};

enum rpc_kind {
    RPC_REQUEST,
    RPC_RESPONSE,
    RPC_NOTIFICATION,
};

enum rpc_code {
    RPC_BAD_MESSAGE,
    RPC_UNKNOWN_METHOD,
    RPC_BAD_PARAMS,
    RPC_BAD_PATH,
    RPC_BAD_INPUT,
    RPC_BAD_NAME,
    RPC_BAD_QUERY,
    RPC_NO_SESSION,
    RPC_NO_GAME,
    RPC_NO_FRAME,
    RPC_NAME_TAKEN,
    RPC_LEAN,
    RPC_INTERRUPTED,
    RPC_TIME_LIMIT,
    RPC_TOO_LARGE,
    RPC_TOO_MANY,
    RPC_SHUTTING_DOWN,
    RPC_DISK,
    RPC_OUT_OF_MEMORY,
    RPC_VERDICT, /* the error's own: "diverged", "crashed", "damaged", "error" and so on */
};

const char *rpc_code_name(enum rpc_code code, const struct error *error);

/* It borrows from the object that it was read from. What its kind lacks is NULL. */
struct rpc_message {
    enum rpc_kind kind;
    uint64_t id;
    const msgpack_object *method;
    const msgpack_object *params;
    const msgpack_object *error; /* NULL too in a response that has none */
    const msgpack_object *result;
};

/* Checks the envelope, but not the method or the params in it. */
bool rpc_read(struct rpc_message *message, const msgpack_object *object, struct error *error);

/* Each is followed by one map, which the caller adds: the params, or the result. */
void rpc_begin_request(struct buffer *out, uint64_t id, const char *method);
void rpc_begin_notification(struct buffer *out, const char *method);
void rpc_begin_response(struct buffer *out, uint64_t id);

/* A whole response; and for an error that belongs to no request, a whole notification. */
void rpc_pack_refusal(struct buffer *out, uint64_t id, enum rpc_code code,
                      const struct error *error);
void rpc_pack_complaint(struct buffer *out, enum rpc_code code, const struct error *error);

#endif
