/* hello, sessions and schema. */
#include "methods.h"
#include "simulation.h"
#include "text/schema_writer.h"

static void begin_hello(struct request *request, const msgpack_object *params)
{
    (void)params;
    const struct texts *games = &request->daemon->games;
    map_text(request->result, "version", RTK_VERSION);
    map_natural(request->result, "protocol", RPC_PROTOCOL);
    map_array(request->result, "games", games->count);
    for (size_t i = 0; i < games->count; i++)
        pack_text(&request->result_bytes, games->items[i]);
    request_answer(request);
}

static const char *state_name(const struct simulation *simulation)
{
    if (simulation_has_ended(simulation))
        return "ended";
    if (simulation->driver.running)
        return "running";
    return simulation->driver.goal ? "stepping" : "paused";
}

static void describe(struct map map, const struct simulation *simulation)
{
    const struct session *session = simulation->live.session;
    map_natural(map, "session", simulation->id);
    map_text(map, "name", simulation->name);
    map_text(map, "game", session->header.game);
    map_natural(map, "frame", session->frame.number);
    char *path = simulation_locate_trace(simulation);
    map_text_or_nil(map, "trace", path);
    free(path);
    map_text(map, "state", state_name(simulation));
    simulation_describe_end(simulation, map);
}

static void begin_sessions(struct request *request, const msgpack_object *params)
{
    (void)params;
    map_key(request->result, "sessions");
    struct list list = list_begin(&request->result_bytes);
    const struct simulation *simulation;
    TAILQ_FOREACH(simulation, &request->daemon->simulations, link)
    {
        describe(map_begin(list.out), simulation);
        list.count++;
    }
    list_end(&list);
    request_answer(request);
}

static void begin_schema(struct request *request, const msgpack_object *params)
{
    (void)params;
    const struct header *header = &request->simulation->live.session->header;
    const struct schema *schema = &header->schema;
    map_text(request->result, "game", header->game);
    map_real(request->result, "frames_per_second", schema->frames_per_second);

    struct map channels = map_map(request->result, "channels");
    for (uint32_t i = 0; i < schema->count; i++) {
        map_key(channels, schema->channels[i].name);
        pack_channel(channels.out, &schema->channels[i], SCHEMA_SHOWN);
    }
    request_answer(request);
}

const struct method hello_method = {.name = "hello", .begin = begin_hello};
const struct method sessions_method = {.name = "sessions", .begin = begin_sessions};

const struct method schema_method = {
    .name = "schema",
    .params = {SESSION_PARAM},
    .only_reads = true,
    .begin = begin_schema,
};
