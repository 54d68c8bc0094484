/* create, open and fork. */
#include <inttypes.h>

#include "memory_guard.h"
#include "methods.h"
#include "simulation.h"
#include "start.h"
#include "trace_names.h"

static bool read_settings(struct request *request, const msgpack_object *map, struct start *start)
{
    if (map && map->via.map.size > MAX_SETTINGS)
        return refuse(request, RPC_BAD_PARAMS, "a game has at most %d settings", MAX_SETTINGS);

    bool good = true;
    for (uint32_t i = 0; good && map && i < map->via.map.size; i++) {
        const msgpack_object_kv *setting = &map->via.map.ptr[i];
        char *name = object_text(&setting->key);
        char *text = param_print(&setting->val);
        if (strchr(name, '='))
            good = refuse(request, RPC_BAD_PARAMS, "\"%.100s\" cannot be a setting's name", name);
        else if (text)
            texts_add(&start->assignments, "%s=%s", name, text);
        else if (setting->val.type != MSGPACK_OBJECT_NIL)
            good = refuse(request, RPC_BAD_PARAMS, "%.100s takes a number, a bool or a text", name);
        free(name);
        free(text);
    }
    return good;
}

static bool read_name(struct request *request, const msgpack_object *given, struct start *start)
{
    if (!given)
        return true;

    char *name = object_text(given);
    start->path = trace_path_for_name(request->daemon->folder, name, &request->error);
    free(name);
    return start->path || request_refuse(request, RPC_BAD_NAME);
}

static bool refuse_as_stopping(struct request *request)
{
    return refuse(request, RPC_SHUTTING_DOWN, "the daemon is shutting down");
}

/* Takes a place among the sessions, which release() gives back. NULL if it was refused. */
static struct start *begin_start(struct request *request, const msgpack_object *params)
{
    struct daemon *daemon = request->daemon;
    if (daemon->stopping) {
        refuse_as_stopping(request);
        return NULL;
    }
    if (daemon->session_count >= daemon->options.max_sessions) {
        refuse(request, RPC_TOO_MANY,
               "the daemon takes %" PRIu64 " sessions; close one, or see --max-sessions",
               daemon->options.max_sessions);
        return NULL;
    }

    if (!memory_has_room(daemon->session_count + 1)) {
        request_refuse_for_memory(request);
        return NULL;
    }

    struct start *start = request->work = allocate(1, sizeof *start);
    daemon->session_count++;
    *start = (struct start){
        .id = ++daemon->last_id,
        .pilot = member_is_true(params, "pilot"),
        .drop_pilot = param(params, "pilot") && !member_is_true(params, "pilot"),
        .lean = member_is_true(params, "lean"),
        .game = member_text(params, "game"),
        .seed = param_natural(params, "seed", 0),
        .origin = member_text(params, "trace"),
        .frame = param_natural(params, "frame", LAST_COMPLETE_FRAME),
        .replay = member_is_true(params, "replay"),
    };
    bool good = read_name(request, param(params, "name"), start) &&
                read_settings(request, param(params, "set"), start);
    return good ? start : NULL;
}

static void release(struct request *request)
{
    request->daemon->session_count--;
    start_free(request->work);
    free(request->work);
}

/* A lean trace has no rows to begin a new one with, and a clone cannot change its channels. */
static bool can_use_clones(const struct request *request)
{
    const struct start *start = request->work;
    const struct header *header = &request->simulation->live.session->header;
    bool changes_pilot = header->schema.pilot ? start->drop_pilot : start->pilot;
    return !header->lean && !changes_pilot && !start->replay;
}

static void add_note(struct map result, const struct texts *notes)
{
    struct buffer note = {0};
    for (size_t i = 0; i < notes->count; i++)
        buffer_print(&note, "%s%s", i ? "; " : "", notes->items[i]);
    map_text(result, "note", notes->count ? buffer_text(&note) : NULL);
    buffer_free(&note);
}

static void adopt(struct request *request)
{
    struct daemon *daemon = request->daemon;
    struct start *start = request->work;
    if (!start->live.session) {
        if (daemon->stopping)
            refuse_as_stopping(request);
        else
            request_refuse(request, start->code);
        return;
    }

    struct texts unrecorded = {0};
    start_list_unrecorded(start, &unrecorded);
    struct simulation *simulation = simulation_open(daemon, start->id, &start->live, start->path);
    simulation->unrecorded_settings = unrecorded;
    start->path = NULL;
    if (request->simulation && can_use_clones(request) && !start->lean)
        clones_inherit(&simulation->clones, &request->simulation->clones, start->frame);
    if (daemon->stopping)
        simulation_begin_closing(simulation);

    map_natural(request->result, "session", simulation->id);
    map_natural(request->result, "frame", simulation->live.session->frame.number);
    map_text(request->result, "trace", simulation->path);
    add_note(request->result, &start->notes);
    simulation_describe_end(simulation, request->result);
    request_answer(request);
}

static void create_task(struct request *request)
{
    start_anew(request->work, request->daemon, &request->error);
}

static void begin_create(struct request *request, const msgpack_object *params)
{
    if (begin_start(request, params))
        request_start_task(request, create_task, adopt);
}

static void open_task(struct request *request)
{
    start_from_file(request->work, request->daemon, &request->error);
}

static void begin_open(struct request *request, const msgpack_object *params)
{
    if (begin_start(request, params))
        request_start_task(request, open_task, adopt);
}

static void fork_task(struct request *request)
{
    struct start *start = request->work;
    const struct trace *trace = simulation_read(request->simulation, &request->error);
    start->code = RPC_DISK;
    if (trace && !start->clone && can_use_clones(request))
        start->clone = clones_fork(&request->simulation->clones, start->frame, &start->refusal);
    if (trace)
        start_from_trace(start, request->daemon, trace, &request->error);
}

static void await_history(struct request *request)
{
    const struct start *start = request->work;
    if (simulation_has_written(request->simulation, start->frame, request))
        request_start_task(request, fork_task, adopt);
}

static void clone_present(struct request *request)
{
    struct start *start = request->work;
    const struct session *session = request->simulation->live.session;
    if (start->frame == LAST_COMPLETE_FRAME)
        start->frame = session->frame.number - end_is_fault(session->end);
    if (start->frame != session->frame.number || session->end != END_NONE ||
        frames_in_flight(session) > 0)
        return;

    struct error reason;
    start->clone = simulation_clone(request->simulation, &reason);
    if (!start->clone)
        start->refusal = copy_text(reason.message);
}

static void await_rest(struct request *request)
{
    request_start_task_at_rest(request, clone_present, await_history);
}

static void begin_fork(struct request *request, const msgpack_object *params)
{
    const struct simulation *parent = request->simulation;
    const struct session *session = parent->live.session;
    struct start *start = begin_start(request, params);
    if (!start)
        return;

    uint64_t last = session->frame.number - end_is_fault(session->end);
    bool is_present = start->frame == LAST_COMPLETE_FRAME || start->frame == last;
    bool clones_present = is_present && can_use_clones(request);
    if (start->frame == LAST_COMPLETE_FRAME && !clones_present)
        start->frame = last;
    if (!param(params, "lean"))
        start->lean = session->header.lean;
    for (size_t i = 0; i < parent->unrecorded_settings.count; i++)
        texts_add(&start->assignments, "%s", parent->unrecorded_settings.items[i]);

    request->next = clones_present ? await_rest : await_history;
    if (!is_present && start->frame > last)
        refuse(request, RPC_NO_FRAME,
               "there is no complete frame %" PRIu64 ": the last is %" PRIu64, start->frame, last);
}

const struct method create_method = {
    .name = "create",
    .params = {{"game", PARAM_TEXT, true},
               {"seed", PARAM_SEED, false},
               {"set", PARAM_MAP, false},
               {"pilot", PARAM_BOOL, false},
               {"name", PARAM_TEXT, false},
               {"lean", PARAM_BOOL, false}},
    .begin = begin_create,
    .release = release,
};

const struct method open_method = {
    .name = "open",
    .params = {{"trace", PARAM_TEXT, true},
               {"frame", PARAM_FRAME, false},
               {"replay", PARAM_BOOL, false},
               {"set", PARAM_MAP, false},
               {"pilot", PARAM_BOOL, false},
               {"name", PARAM_TEXT, false},
               {"lean", PARAM_BOOL, false}},
    .begin = begin_open,
    .release = release,
};

const struct method fork_method = {
    .name = "fork",
    .params = {SESSION_PARAM,
               {"frame", PARAM_FRAME, false},
               {"replay", PARAM_BOOL, false},
               {"pilot", PARAM_BOOL, false},
               {"name", PARAM_TEXT, false},
               {"lean", PARAM_BOOL, false}},
    .begin = begin_fork,
    .release = release,
};
