#include "bridge.h"

#include <inttypes.h>
#include <stdio.h>

#include "channels.h"
#include "greeting.h"
#include "pack/unpack.h"
#include "shapes.h"

static struct {
    struct peer peer;
    struct greeting greeting;
    uint64_t (*add_source)(uint64_t digest, const char *path);
    uint64_t digest; /* of the program's sources */
    uint64_t games;  /* that it has been asked to create */
} bridge;

struct remote_game {
    uint64_t id;
    rtk_host *host;
    struct channels channels;

    /* One that did not fit, for the call with more room that follows at once. */
    struct buffer snapshot;
};

static struct map begin_call(const struct remote_game *game, const char *call)
{
    struct map request = peer_begin(&bridge.peer, call);
    map_natural(request, "game", game->id);
    map_natural(request, "frame", game->host->frame);
    return request;
}

static bool refuse_answer(const struct remote_game *game, const char *call, struct error *error)
{
    error_locate(error, "the program's answer to %s", call);
    (game->host->fail)(game->host, error->message);
    return false;
}

/* False once the game has been made to fail. */
static bool end_call(const struct remote_game *game, const char *call, const struct shape *shape,
                     msgpack_object *answer)
{
    struct peer *peer = &bridge.peer;
    struct error error;
    if (peer->broken) {
        (game->host->fail)(game->host, "the program has broken the protocol before");
        return false;
    }

    peer->broken = !peer_send(peer, &error) || !peer_receive(peer, answer, &error);
    if (peer->broken || !shape_check(shape, answer, &error))
        return refuse_answer(game, call, &error);

    const msgpack_object *failure = member_of_type(answer, "fail", MSGPACK_OBJECT_STR);
    if (failure) {
        char *message = copy_span(failure->via.str.ptr, failure->via.str.size);
        (game->host->fail)(game->host, message);
        free(message);
    }
    return !failure;
}

static bool take_frame(struct remote_game *game, const char *call, const msgpack_object *answer)
{
    struct error error;
    const msgpack_object *rows = member_of_type(answer, "publish", MSGPACK_OBJECT_MAP);
    if (rows && !channels_publish(&game->channels, game->host, &rows->via.map, &error))
        return refuse_answer(game, call, &error);

    if (member_is_true(answer, "finish"))
        game->host->finish(game->host);
    return true;
}

/* Gives the texts of a list, for the caller to free. */
static struct texts texts_of(const msgpack_object *message, const char *key)
{
    struct texts texts = {0};
    const msgpack_object *list = member_of_type(message, key, MSGPACK_OBJECT_ARRAY);
    for (uint32_t i = 0; list && i < list->via.array.size; i++) {
        const msgpack_object_str *text = &list->via.array.ptr[i].via.str;
        *APPEND(texts.items, texts.count) = copy_span(text->ptr, text->size);
    }
    return texts;
}

static uint64_t add_sources(uint64_t digest, const msgpack_object *message)
{
    struct texts paths = texts_of(message, "sources");
    for (size_t i = 0; i < paths.count; i++)
        digest = bridge.add_source(digest, paths.items[i]);
    texts_free(&paths);
    return digest;
}

static void tell_build(rtk_host *host, const msgpack_object *answer)
{
    char digest[2 * sizeof(uint64_t) + 1];
    snprintf(digest, sizeof digest, "%016" PRIx64, add_sources(bridge.digest, answer));
    host->depends(host, "sources", digest);

    struct texts others = texts_of(answer, "depends");
    for (size_t i = 0; i < others.count; i++)
        host->depends(host, "program", others.items[i]);
    texts_free(&others);
}

static void pack_setting(struct map values, rtk_host *host, const rtk_setting *setting)
{
    const char *name = setting->name;
    size_t size = 0;
    const void *file = setting->type == RTK_FILE ? host->file(host, name, &size) : NULL;

    if (setting->type == RTK_BOOL) {
        map_bool(values, name, host->number(host, name) != 0);
    } else if (setting->type == RTK_F64) {
        map_real(values, name, host->number(host, name));
    } else if (setting->type == RTK_TEXT) {
        map_text(values, name, host->text(host, name));
    } else if (file) {
        map_bytes(values, name, file, size);
    } else {
        msgpack_packer packer = map_key(values, name);
        if (setting->type == RTK_I32)
            msgpack_pack_int32(&packer, (int32_t)host->number(host, name));
        else
            msgpack_pack_nil(&packer);
    }
}

static void forget(struct remote_game *game)
{
    channels_free(&game->channels);
    buffer_free(&game->snapshot);
    free(game);
}

static void *create(rtk_host *host)
{
    struct remote_game *game = allocate(1, sizeof *game);
    game->id = bridge.games++;
    game->host = host;

    struct map request = begin_call(game, "create");
    map_natural(request, "seed", host->seed);
    struct map values = map_map(request, "settings");
    for (uint32_t i = 0; i < bridge.greeting.game.setting_count; i++)
        pack_setting(values, host, &bridge.greeting.game.settings[i]);

    msgpack_object answer;
    struct error error;
    if (!end_call(game, "create", &created_shape, &answer) ||
        !(channels_declare(&game->channels, host, &answer, &error) ||
          refuse_answer(game, "create", &error))) {
        forget(game);
        return NULL;
    }
    tell_build(host, &answer);
    take_frame(game, "create", &answer);
    return game;
}

static void step(void *state, rtk_host *host)
{
    struct remote_game *game = state;
    msgpack_object answer;
    channels_pack_inputs(&game->channels, host, map_map(begin_call(game, "step"), "inputs"));
    if (end_call(game, "step", &frame_shape, &answer))
        take_frame(game, "step", &answer);
}

static void pilot(void *state, rtk_host *host)
{
    (void)host;
    msgpack_object answer;
    begin_call(state, "pilot");
    if (end_call(state, "pilot", &frame_shape, &answer))
        take_frame(state, "pilot", &answer);
}

static size_t save(void *state, void *buffer, size_t capacity)
{
    struct remote_game *game = state;
    struct buffer *snapshot = &game->snapshot;
    if (snapshot->size == 0) {
        msgpack_object answer;
        begin_call(game, "save");
        const msgpack_object *given = end_call(game, "save", &saved_shape, &answer)
                                          ? member_of_type(&answer, "state", MSGPACK_OBJECT_BIN)
                                          : NULL;
        if (given && given->via.bin.size <= MAX_SNAPSHOT_BYTES)
            buffer_add(snapshot, given->via.bin.ptr, given->via.bin.size);
    }

    size_t size = snapshot->size;
    if (size > 0 && size <= capacity) {
        memcpy(buffer, snapshot->data, size);
        snapshot->size = 0;
    }
    return size;
}

static bool load(void *state, const void *buffer, size_t size)
{
    msgpack_object answer;
    map_bytes(begin_call(state, "load"), "state", buffer, size);
    return end_call(state, "load", &loaded_shape, &answer) && member_is_true(&answer, "loaded");
}

static void destroy(void *state)
{
    msgpack_object answer;
    begin_call(state, "destroy");
    end_call(state, "destroy", &destroyed_shape, &answer);
    forget(state);
}

const rtk_game *bridge_open(struct peer peer, uint64_t digest,
                            uint64_t (*add_source)(uint64_t digest, const char *path),
                            struct error *error)
{
    memset(&bridge, 0, sizeof bridge);
    bridge.peer = peer;
    bridge.add_source = add_source;

    msgpack_object message;
    bridge.peer.broken = !peer_receive(&bridge.peer, &message, error) ||
                         !greeting_read(&bridge.greeting, &message, error);
    if (bridge.peer.broken)
        return NULL;

    rtk_game *game = &bridge.greeting.game;
    game->create = create;
    game->step = step;
    game->destroy = destroy;
    game->save = bridge.greeting.has_snapshots ? save : NULL;
    game->load = bridge.greeting.has_snapshots ? load : NULL;
    game->pilot = bridge.greeting.has_pilot ? pilot : NULL;
    bridge.digest = add_sources(digest, &message);
    return game;
}

void bridge_close(void)
{
    peer_close(&bridge.peer);
    greeting_free(&bridge.greeting);
}
