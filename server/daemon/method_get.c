/* get. The present frame is answered from memory, and the past by a task from the trace. */
#include <inttypes.h>

#include "methods.h"
#include "past.h"
#include "simulation.h"

struct get {
    uint64_t frame;
    bool has_since;
    uint64_t since;
};

static void release(struct request *request)
{
    free(request->work);
}

/* With no cursor, only the session's present frame can be read. */
static bool read_rows(struct request *request, struct cursor *cursor, uint64_t frame,
                      const struct channel *channel, struct rows *rows)
{
    if (!cursor) {
        *rows = request->simulation->live.session->frame.channels[channel->index];
        return true;
    }
    if (past_is_overdue(request))
        return past_refuse_as_overdue(request);
    return cursor_rows(cursor, frame, channel, rows, &request->error) ||
           request_refuse(request, RPC_VERDICT);
}

static bool add_history(struct request *request, struct cursor *cursor, const struct path *path)
{
    const struct get *get = request->work;
    struct list list = list_begin(&request->result_bytes);
    for (uint64_t frame = get->since; frame <= get->frame; frame++) {
        struct rows rows;
        if (!read_rows(request, cursor, frame, path->channel, &rows) ||
            !request_result_fits(request))
            return false;
        pack_path_history(&list, path, &rows, frame);
    }
    list_end(&list);
    return true;
}

static bool add_value(struct request *request, struct cursor *cursor, const struct path *path)
{
    const struct get *get = request->work;
    struct rows rows;
    if (!read_rows(request, cursor, get->frame, path->channel, &rows))
        return false;
    pack_path(&request->result_bytes, path, &rows);
    return request_result_fits(request);
}

static void answer_get(struct request *request, struct cursor *cursor)
{
    const struct get *get = request->work;
    const struct paths *paths = &request->simulation->get_paths;
    map_natural(request->result, "frame", get->frame);
    struct map values = map_map(request->result, "values");
    for (size_t i = 0; i < paths->count; i++) {
        const struct named_path *item = &paths->items[i];
        map_key(values, item->name);
        if (!(get->has_since ? add_history : add_value)(request, cursor, &item->path))
            return;
    }
    request_answer(request);
}

static void answer_from_memory(struct request *request)
{
    answer_get(request, NULL);
}

static void answer_from_trace(struct request *request)
{
    if (past_read(request))
        answer_get(request, request->simulation->cursor);
}

static void await_trace(struct request *request)
{
    const struct get *get = request->work;
    past_await(request, get->frame, answer_from_trace);
}

static bool check_stored(struct request *request, const struct paths *paths)
{
    const struct header *header = &request->simulation->live.session->header;
    for (size_t i = 0; i < paths->count; i++) {
        const struct channel *channel = paths->items[i].path.channel;
        if (!header_stores(header, channel))
            return refuse(request, RPC_LEAN,
                          "the session is lean, so it has kept the inputs but no past rows of %s; "
                          "fork it with lean set to false",
                          channel->name);
    }
    return true;
}

static void begin_get(struct request *request, const msgpack_object *params)
{
    const struct schema *schema = &request->simulation->live.session->header.schema;
    uint64_t now = request->simulation->live.session->frame.number;
    struct get *get = request->work = allocate(1, sizeof *get);
    get->frame = param_natural(params, "frame", now);
    get->has_since = param(params, "since") != NULL;
    get->since = param_natural(params, "since", get->frame);

    struct paths *paths = &request->simulation->get_paths;
    const msgpack_object *asked = param(params, "paths");
    if (!asked)
        paths_of_all_channels(paths, schema);

    if (asked && !paths_read(paths, schema, asked, &request->error))
        request_refuse(request, RPC_BAD_PATH);
    else if (get->frame > now)
        refuse(request, RPC_NO_FRAME, "there is no frame %" PRIu64 ": the session is at %" PRIu64,
               get->frame, now);
    else if (get->since >= now)
        request_read_frame(request, paths, answer_from_memory);
    else if (check_stored(request, paths))
        request->next = await_trace;
}

const struct method get_method = {
    .name = "get",
    .params = {SESSION_PARAM,
               {"paths", PARAM_PATHS, false},
               {"frame", PARAM_FRAME, false},
               {"since", PARAM_FRAME, false}},
    .only_reads = true,
    .begin = begin_get,
    .release = release,
};
