#include "own_loop.h"

#include <assert.h>

#include "host_private.h"
#include "os/fiber.h"

static void run(void *context)
{
    struct host *host = context;
    host->setup.game->run(&host->services);
}

void *own_loop_create(rtk_host *services)
{
    struct host *host = host_of(services);
    struct error error;
    host->loop = fiber_create(run, host, &error);
    if (host->loop)
        own_loop_step(NULL, services);
    else
        host_fail(host, &error);
    return NULL;
}

void own_loop_step(void *game, rtk_host *services)
{
    assert(!game && host_of(services)->loop);
    struct host *host = host_of(services);
    if (!fiber_resume(host->loop) && host->state.end == END_NONE)
        host->state.end = END_FINISHED;
}

void own_loop_yield(rtk_host *services)
{
    struct host *host = host_of(services);
    if (!fiber_is_current(host->loop)) {
        BREACH(host, "yield() is only for run(), on the thread that run() was called on");
        return;
    }
    host->state.resumes_at = __builtin_return_address(0);
    fiber_suspend(host->loop);
}
