/* Messages from the socket, and the JSON that `retick call` makes them of. */
#include "fuzz.h"
#include "rpc/json.h"
#include "rpc/message.h"
#include "rpc/values.h"

static const char *const params[] = {
    "{}",
    "{\"game\": \"race\", \"seed\": 18, \"settings\": {\"cars\": 2}, \"pilot\": true}",
    "{\"inputs\": {\"pad.stick\": [-0.5, 1e30], \"pad.jump\": null}, \"name\": \"\\u00e9\"}",
};

void fuzz_make_seeds(const char *folder)
{
    fuzz_add_text_seeds(folder, params, COUNT_OF(params));

    struct buffer seed = {0};
    struct error error = {.message = "no such session"};
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        seed.size = 0;
        rpc_begin_request(&seed, i, "step");
        fuzz_require(pack_json_object(&seed, params[i], &error), "the params are JSON");
        fuzz_add_seed(folder, seed.data, seed.size);
    }

    seed.size = 0;
    rpc_pack_refusal(&seed, 1, RPC_NO_SESSION, &error);
    fuzz_add_seed(folder, seed.data, seed.size);
    buffer_free(&seed);
}

static void read_params(const msgpack_object *list, struct buffer *out)
{
    for (uint32_t i = 0; list->type == MSGPACK_OBJECT_ARRAY && i < list->via.array.size; i++) {
        struct value value;
        free(member_text(&list->via.array.ptr[i], "game"));
        if (object_value(&list->via.array.ptr[i], &value))
            pack_value(out, &value);
    }
}

static void read_message(const uint8_t *data, size_t size)
{
    size_t length;
    struct unpack_limits limits = {RPC_MAX_REQUEST_BYTES, RPC_MAX_REQUEST_ITEMS};
    if (unpack_measure(data, size, limits, &length) != MEASURE_WHOLE)
        return;

    msgpack_object object;
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    fuzz_require(length <= size && unpack_measured(data, length, zone, &object),
                 "what measures whole can be unpacked");

    struct buffer out = {0};
    struct rpc_message message;
    struct error error;
    write_unpacked(&(struct json_writer){.out = &out}, NULL, &object);
    if (rpc_read(&message, &object, &error) && message.params)
        read_params(message.params, &out);
    buffer_free(&out);
    msgpack_zone_free(zone);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    read_message(data, size);

    char *text = copy_span((const char *)data, size);
    struct buffer packed = {0};
    struct error error;
    if (pack_json_object(&packed, text, &error))
        read_message(packed.data, packed.size);
    buffer_free(&packed);
    free(text);
}
