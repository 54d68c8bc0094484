#include "task.h"

#include "core/memory.h"

/* Enough for the deepest expression that SQLite takes. The usual 8 MiB adds up under ulimit -v. */
#define STACK_BYTES (2 << 20)

struct task {
    uv_async_t finished;
    uv_thread_t thread;
    bool has_thread;
    void (*work)(void *context);
    void (*done)(void *context);
    void *context;
};

static void run(void *argument)
{
    struct task *task = argument;
    task->work(task->context);
    uv_async_send(&task->finished);
}

static void free_task(uv_handle_t *handle)
{
    free(handle->data);
}

static void on_finished(uv_async_t *handle)
{
    struct task *task = handle->data;
    if (task->has_thread)
        uv_thread_join(&task->thread);
    uv_close((uv_handle_t *)handle, free_task);
    task->done(task->context);
}

bool thread_start(uv_thread_t *thread, void (*work)(void *context), void *context)
{
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    return uv_thread_create_ex(thread, &options, work, context) == 0;
}

void task_start(uv_loop_t *loop, void (*work)(void *context), void (*done)(void *context),
                void *context)
{
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){.work = work, .done = done, .context = context};
    uv_async_init(loop, &task->finished, on_finished);
    task->finished.data = task;

    /* On a machine that is out of threads, a stall is better than a trace that is never written. */
    task->has_thread = thread_start(&task->thread, run, task);
    if (!task->has_thread)
        run(task);
}
