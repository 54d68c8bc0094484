#include "message.h"

#include <assert.h>

#include "pack/pack.h"

const char *rpc_code_name(enum rpc_code code, const struct error *error)
{
    static const char *const names[] = {
        [RPC_BAD_MESSAGE] = "bad_message",
        [RPC_UNKNOWN_METHOD] = "unknown_method",
        [RPC_BAD_PARAMS] = "bad_params",
        [RPC_BAD_PATH] = "bad_path",
        [RPC_BAD_INPUT] = "bad_input",
        [RPC_BAD_NAME] = "bad_name",
        [RPC_BAD_QUERY] = "bad_query",
        [RPC_NO_SESSION] = "no_session",
        [RPC_NO_GAME] = "no_game",
        [RPC_NO_FRAME] = "no_frame",
        [RPC_NAME_TAKEN] = "name_taken",
        [RPC_LEAN] = "lean",
        [RPC_INTERRUPTED] = "interrupted",
        [RPC_TIME_LIMIT] = "time_limit",
        [RPC_TOO_LARGE] = "too_large",
        [RPC_TOO_MANY] = "too_many",
        [RPC_SHUTTING_DOWN] = "shutting_down",
        [RPC_DISK] = "disk",
        [RPC_OUT_OF_MEMORY] = "out_of_memory",
    };
    static_assert(sizeof names / sizeof *names == RPC_VERDICT, "every code has a name");
    return code == RPC_VERDICT ? verdict_name(error->verdict) : names[code];
}

static bool is_natural(const msgpack_object *object)
{
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER;
}

bool rpc_read(struct rpc_message *message, const msgpack_object *object, struct error *error)
{
    uint32_t count = object->type == MSGPACK_OBJECT_ARRAY ? object->via.array.size : 0;
    const msgpack_object *items = count ? object->via.array.ptr : NULL;
    uint64_t kind = count && is_natural(&items[0]) ? items[0].via.u64 : UINT64_MAX;
    bool has_id = count == 4 && is_natural(&items[1]);

    if (kind == RPC_REQUEST && has_id)
        *message = (struct rpc_message){RPC_REQUEST, items[1].via.u64, .method = &items[2],
                                        .params = &items[3]};
    else if (kind == RPC_RESPONSE && has_id)
        *message = (struct rpc_message){
            RPC_RESPONSE, items[1].via.u64,
            .error = items[2].type == MSGPACK_OBJECT_NIL ? NULL : &items[2], .result = &items[3]};
    else if (kind == RPC_NOTIFICATION && count == 3)
        *message = (struct rpc_message){RPC_NOTIFICATION, .method = &items[1], .params = &items[2]};
    else
        return fail(error, "this is not msgpack-RPC, where a request is [0, id, method, [params]]");
    return true;
}

static msgpack_packer begin(struct buffer *out, enum rpc_kind kind, uint64_t id)
{
    msgpack_packer packer = packer_into(out);
    msgpack_pack_array(&packer, kind == RPC_NOTIFICATION ? 3 : 4);
    msgpack_pack_uint8(&packer, kind);
    if (kind != RPC_NOTIFICATION)
        msgpack_pack_uint64(&packer, id);
    return packer;
}

void rpc_begin_request(struct buffer *out, uint64_t id, const char *method)
{
    msgpack_packer packer = begin(out, RPC_REQUEST, id);
    pack_text(out, method);
    msgpack_pack_array(&packer, 1);
}

void rpc_begin_notification(struct buffer *out, const char *method)
{
    msgpack_packer packer = begin(out, RPC_NOTIFICATION, 0);
    pack_text(out, method);
    msgpack_pack_array(&packer, 1);
}

void rpc_begin_response(struct buffer *out, uint64_t id)
{
    msgpack_packer packer = begin(out, RPC_RESPONSE, id);
    msgpack_pack_nil(&packer);
}

static void pack_error(struct buffer *out, enum rpc_code code, const struct error *error)
{
    struct map map = map_begin(out);
    map_text(map, "code", rpc_code_name(code, error));
    map_text(map, "message", error->message);
}

void rpc_pack_refusal(struct buffer *out, uint64_t id, enum rpc_code code,
                      const struct error *error)
{
    msgpack_packer packer = begin(out, RPC_RESPONSE, id);
    pack_error(out, code, error);
    msgpack_pack_nil(&packer);
}

void rpc_pack_complaint(struct buffer *out, enum rpc_code code, const struct error *error)
{
    rpc_begin_notification(out, "error");
    pack_error(out, code, error);
}
