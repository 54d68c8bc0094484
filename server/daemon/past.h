/* What get and sql share: a task that reads a session's trace, within the time limit of a query. */
#ifndef DAEMON_PAST_H
#define DAEMON_PAST_H

#include "request.h"
#include "trace/trace.h"

/* For a request's `next`. Once the trace has that frame, it starts the clock and the task. */
void past_await(struct request *request, uint64_t frame, void (*task)(struct request *request));

/* For that task. NULL if the request has been refused. */
const struct trace *past_read(struct request *request);

/* It takes the request. */
bool past_is_overdue(void *context);

/* False. */
bool past_refuse_as_overdue(struct request *request);

#endif
