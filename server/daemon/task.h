/* Work that may wait, on a game or on the disk, done beside the loop.
 *
 * Each task has a thread of its own. In libuv's pool of four, a few slow games or queries would
 * hold up every trace. A session has at most two tasks at a time. */
#ifndef DAEMON_TASK_H
#define DAEMON_TASK_H

#include <stdbool.h>
#include <uv.h>

/* `done` is called on the loop, once `work` has returned and never before this has. */
void task_start(uv_loop_t *loop, void (*work)(void *context), void (*done)(void *context),
                void *context);

/* For a task that needs more threads. False if the system has none to give. */
bool thread_start(uv_thread_t *thread, void (*work)(void *context), void *context);

#endif
