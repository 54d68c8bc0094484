/* A function on a stack of its own, which takes turns with its caller on one thread. Both share the
 * signal mask and the floating-point mode, and a switch makes no system call. */
#ifndef OS_FIBER_H
#define OS_FIBER_H

#include <stddef.h>

#include "core/error.h"

#define FIBER_STACK_BYTES ((size_t)64 << 20)

struct fiber;

/* The body has not begun yet. A fiber is never freed: a body that is left waiting may have lent its
 * locals to threads and exit handlers. */
struct fiber *fiber_create(void (*body)(void *context), void *context, struct error *error);

/* Runs the body until it suspends. False once it has returned, or called exit(0): the process then
 * goes on, after the exit handlers that were registered since fiber_create() have run. */
bool fiber_resume(struct fiber *fiber);

/* From within the body. It returns at the next fiber_resume(). */
void fiber_suspend(struct fiber *fiber);

/* Whether the caller is within the body. */
bool fiber_is_current(const struct fiber *fiber);

#endif
