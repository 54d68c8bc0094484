/* get and sql. The present frame is answered from memory, and the past by a task from the trace. */
#include <inttypes.h>
#include <math.h>

#include "core/float_text.h"
#include "methods.h"
#include "os/clock.h"
#include "simulation.h"
#include "sql/query.h"

struct inquiry {
    uint64_t frame; /* the trace must have this one */
    void (*read)(struct request *request, const struct trace *trace);

    bool has_since;
    uint64_t since;
    char *query;
};

static struct inquiry *begin_inquiry(struct request *request)
{
    struct inquiry *inquiry = request->work = allocate(1, sizeof *inquiry);
    inquiry->frame = request->simulation->live.session->frame.number;
    return inquiry;
}

static void release(struct request *request)
{
    struct inquiry *inquiry = request->work;
    free(inquiry->query);
    free(inquiry);
}

static bool is_overdue(void *context)
{
    const struct request *request = context;
    return clock_seconds() > request->deadline;
}

static bool refuse_as_overdue(struct request *request)
{
    if (request->interrupted)
        return refuse(request, RPC_INTERRUPTED, "the session was paused or closed");
    return refuse(request, RPC_TIME_LIMIT, "the query took more than %s s; see --query-timeout",
                  float_text(request->daemon->options.query_seconds, false).text);
}

static void read_trace(struct request *request)
{
    const struct inquiry *inquiry = request->work;
    const struct trace *trace = simulation_read(request->simulation, &request->error);
    if (trace)
        inquiry->read(request, trace);
    else
        request_refuse(request, RPC_DISK);
}

static void await_trace(struct request *request)
{
    const struct inquiry *inquiry = request->work;
    if (!simulation_has_written(request->simulation, inquiry->frame, request))
        return;

    double limit = request->daemon->options.query_seconds;
    if (limit > 0)
        request->deadline = fmin(request->deadline, clock_seconds() + limit);
    request_start_task(request, read_trace, NULL);
}

/* With no cursor, only the session's present frame can be read. */
static bool read_rows(struct request *request, struct cursor *cursor, uint64_t frame,
                      const struct channel *channel, struct rows *rows)
{
    if (!cursor) {
        *rows = request->simulation->live.session->frame.channels[channel->index];
        return true;
    }
    if (is_overdue(request))
        return refuse_as_overdue(request);
    return cursor_rows(cursor, frame, channel, rows, &request->error) ||
           request_refuse(request, RPC_VERDICT);
}

static bool add_history(struct request *request, struct cursor *cursor, const struct path *path)
{
    const struct inquiry *inquiry = request->work;
    struct list list = list_begin(&request->result_bytes);
    for (uint64_t frame = inquiry->since; frame <= inquiry->frame; frame++) {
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
    const struct inquiry *inquiry = request->work;
    struct rows rows;
    if (!read_rows(request, cursor, inquiry->frame, path->channel, &rows))
        return false;
    pack_path(&request->result_bytes, path, &rows);
    return request_result_fits(request);
}

static void answer_get(struct request *request, struct cursor *cursor)
{
    const struct inquiry *inquiry = request->work;
    const struct paths *paths = &request->simulation->get_paths;
    map_natural(request->result, "frame", inquiry->frame);
    struct map values = map_map(request->result, "values");
    for (size_t i = 0; i < paths->count; i++) {
        const struct named_path *item = &paths->items[i];
        map_key(values, item->name);
        if (!(inquiry->has_since ? add_history : add_value)(request, cursor, &item->path))
            return;
    }
    request_answer(request);
}

static void read_past_values(struct request *request, const struct trace *trace)
{
    (void)trace;
    answer_get(request, request->simulation->cursor);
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
    struct inquiry *inquiry = begin_inquiry(request);
    uint64_t now = inquiry->frame;
    inquiry->frame = param_natural(params, "frame", now);
    inquiry->has_since = param(params, "since") != NULL;
    inquiry->since = param_natural(params, "since", inquiry->frame);
    inquiry->read = read_past_values;

    struct paths *paths = &request->simulation->get_paths;
    const msgpack_object *asked = param(params, "paths");
    if (!asked)
        paths_of_all_channels(paths, schema);

    if (asked && !paths_read(paths, schema, asked, &request->error))
        request_refuse(request, RPC_BAD_PATH);
    else if (inquiry->frame > now)
        refuse(request, RPC_NO_FRAME, "there is no frame %" PRIu64 ": the session is at %" PRIu64,
               inquiry->frame, now);
    else if (inquiry->since >= now)
        answer_get(request, NULL);
    else if (check_stored(request, paths))
        request->next = await_trace;
}

static void refuse_query(struct request *request)
{
    enum verdict verdict = request->error.verdict;
    if (is_overdue(request))
        refuse_as_overdue(request);
    else if (verdict == VERDICT_INCOMPATIBLE)
        request_refuse(request, RPC_LEAN);
    else
        request_refuse(request, verdict == VERDICT_ERROR ? RPC_BAD_QUERY : RPC_VERDICT);
}

static bool add_row(struct request *request, struct list *rows, const struct query *query)
{
    msgpack_packer packer = packer_into(rows->out);
    msgpack_pack_array(&packer, query_column_count(query));
    rows->count++;
    for (size_t i = 0; i < query_column_count(query); i++) {
        struct value value = query_value(query, i);
        pack_value(rows->out, &value);
        if (!request_result_fits(request))
            return false;
    }
    return true;
}

static void answer_query(struct request *request, struct query *query)
{
    map_array(request->result, "columns", query_column_count(query));
    for (size_t i = 0; i < query_column_count(query); i++)
        pack_text(&request->result_bytes, query_column_name(query, i));

    map_key(request->result, "rows");
    struct list rows = list_begin(&request->result_bytes);
    enum query_step step;
    while ((step = query_next(query, &request->error)) == QUERY_ROW) {
        if (!add_row(request, &rows, query))
            return;
    }

    list_end(&rows);
    if (step == QUERY_DONE)
        request_answer(request);
    else
        refuse_query(request);
}

static void read_by_query(struct request *request, const struct trace *trace)
{
    const struct inquiry *inquiry = request->work;
    struct query_watch watch = {is_overdue, request};
    struct query *query = query_open(trace, inquiry->query, watch, &request->error);
    if (query)
        answer_query(request, query);
    else
        refuse_query(request);
    query_close(query);
}

static void begin_sql(struct request *request, const msgpack_object *params)
{
    struct inquiry *inquiry = begin_inquiry(request);
    inquiry->query = member_text(params, "query");
    inquiry->read = read_by_query;
    request->next = await_trace;
}

const struct method get_method = {
    .name = "get",
    .params = {SESSION_PARAM,
               {"paths", PARAM_PATHS, false},
               {"frame", PARAM_FRAME, false},
               {"since", PARAM_FRAME, false}},
    .begin = begin_get,
    .release = release,
};

const struct method sql_method = {
    .name = "sql",
    .params = {SESSION_PARAM, {"query", PARAM_TEXT, true}},
    .begin = begin_sql,
    .release = release,
};
