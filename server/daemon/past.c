#include "past.h"

#include <math.h>

#include "core/float_text.h"
#include "os/clock.h"
#include "simulation.h"

void past_await(struct request *request, uint64_t frame, void (*task)(struct request *request))
{
    if (!simulation_has_written(request->simulation, frame, request))
        return;

    double limit = request->daemon->options.query_seconds;
    if (limit > 0)
        request->deadline = fmin(request->deadline, clock_seconds() + limit);
    request_start_task(request, task, NULL);
}

const struct trace *past_read(struct request *request)
{
    const struct trace *trace = simulation_read(request->simulation, &request->error);
    if (!trace)
        request_refuse(request, RPC_DISK);
    return trace;
}

bool past_is_overdue(void *context)
{
    const struct request *request = context;
    return clock_seconds() > request->deadline;
}

bool past_refuse_as_overdue(struct request *request)
{
    if (request->interrupted)
        return refuse(request, RPC_INTERRUPTED, "the session was paused or closed");
    return refuse(request, RPC_TIME_LIMIT, "the query took more than %s s; see --query-timeout",
                  float_text(request->daemon->options.query_seconds, false).text);
}
