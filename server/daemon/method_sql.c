/* sql. SQLite cannot be interrupted within a function, and one call of instr() can take hours. So a
 * query runs in a process of its own, which is killed when its time is up. */
#include "memory_guard.h"
#include "methods.h"
#include "os/isolate.h"
#include "past.h"
#include "simulation.h"
#include "sql/query.h"

struct sql {
    uint64_t frame; /* the trace must have this one */
    char *text;
    const struct trace *trace;
    struct isolated process;
};

/* What that process sends. The bytes of the result follow. */
struct reply {
    enum request_state state;
    enum rpc_code code;
    size_t size;
    struct error error;
};

static void release(struct request *request)
{
    struct sql *sql = request->work;
    isolated_close(&sql->process);
    free(sql->text);
    free(sql);
}

static void refuse_query(struct request *request)
{
    enum verdict verdict = request->error.verdict;
    if (verdict == VERDICT_INCOMPATIBLE)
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

static void run_query(void *context)
{
    struct request *request = context;
    const struct sql *sql = request->work;
    struct query *query = query_open(sql->trace, sql->text, &request->error);
    if (query)
        answer_query(request, query);
    else
        refuse_query(request);
    query_close(query);
}

/* In the query's process, on its copy of the request. */
static void run_and_reply(void *context, int output)
{
    struct request *request = context;
    if (!memory_guarded(run_query, request))
        request_refuse_for_memory(request);

    size_t size = request->state == REQUEST_ANSWERED ? request->result_bytes.size : 0;
    struct reply reply = {request->state, request->code, size, request->error};
    isolated_write(output, &reply, sizeof reply);
    isolated_write(output, request->result_bytes.data, size);
}

static bool receive_reply(struct request *request, const struct isolated *process)
{
    struct reply reply;
    struct buffer *result = &request->result_bytes;
    if (!isolated_read(process, &reply, sizeof reply, past_is_overdue, request))
        return false;

    result->size = 0;
    if (!isolated_read(process, buffer_extend(result, reply.size), reply.size, past_is_overdue,
                       request))
        return false;
    request->state = reply.state;
    request->code = reply.code;
    request->error = reply.error;
    return true;
}

static void supervise_query(struct request *request)
{
    struct sql *sql = request->work;
    sql->trace = past_read(request);
    if (!sql->trace)
        return;
    if (!isolated_start(&sql->process, run_and_reply, request, sql->trace->file, &request->error)) {
        request_refuse(request, RPC_VERDICT);
        return;
    }

    bool replied = receive_reply(request, &sql->process);
    isolated_close(&sql->process);
    if (!replied && past_is_overdue(request))
        past_refuse_as_overdue(request);
    else if (!replied)
        refuse(request, RPC_VERDICT, "the query's process died, perhaps for want of memory");
}

static void await_trace(struct request *request)
{
    const struct sql *sql = request->work;
    past_await(request, sql->frame, supervise_query);
}

static void begin_sql(struct request *request, const msgpack_object *params)
{
    struct sql *sql = request->work = allocate(1, sizeof *sql);
    sql->frame = request->simulation->live.session->frame.number;
    sql->text = member_text(params, "query");
    request->next = await_trace;
}

const struct method sql_method = {
    .name = "sql",
    .params = {SESSION_PARAM, {"query", PARAM_TEXT, true}},
    .only_reads = true,
    .begin = begin_sql,
    .release = release,
};
