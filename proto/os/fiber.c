/* The checked longjmp() refuses to go to another stack. */
#undef _FORTIFY_SOURCE

#include "fiber.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Wide, since a large local array can step over a single page. */
#define GUARD_BYTES ((size_t)1 << 20)

/* AddressSanitizer must be told of each switch. These are NULL in a process without it. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak, visibility("default"))) void
__sanitizer_start_switch_fiber(void **saved, const void *stack, size_t size);
__attribute__((weak, visibility("default"))) void
__sanitizer_finish_switch_fiber(void *saved, const void **old_stack, size_t *old_size);
__attribute__((weak, visibility("default"))) void __lsan_register_root_region(const void *start,
                                                                              size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* The body or its caller, while the other runs. */
struct side {
    jmp_buf registers;
    const void *stack;
    size_t stack_size;
    void *sanitizer_state;
};

/* It lies just above its stack, in the same mapping. */
struct fiber {
    struct side inside, outside;
    ucontext_t entry;
    void (*body)(void *context);
    void *context;
    bool begun, ended;
};

/* Neither an entry point nor an exit handler is told which fiber it is on. */
static _Thread_local struct fiber *current;

static void depart(struct side *from, const struct side *to)
{
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&from->sanitizer_state, to->stack, to->stack_size);
}

static void arrive(const struct side *at, struct side *from)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(at->sanitizer_state, &from->stack, &from->stack_size);
}

void fiber_suspend(struct fiber *fiber)
{
    assert(fiber == current);
    if (_setjmp(fiber->inside.registers) == 0) {
        depart(&fiber->inside, &fiber->outside);
        _longjmp(fiber->outside.registers, 1);
    }
    arrive(&fiber->inside, &fiber->outside);
}

static void end_current(void)
{
    current->ended = true;
    fiber_suspend(current);
}

static void enter(void)
{
    arrive(&current->inside, &current->outside);

    /* A check for leaks at exit() looks only at the stack that it is called on. */
    if (__lsan_register_root_region)
        __lsan_register_root_region(current->outside.stack, current->outside.stack_size);
    current->body(current->context);
    if (!current)
        exit(EXIT_SUCCESS); /* a child that the body forked has returned */
    end_current();
}

/* glibc lets a handler abandon exit(), and keeps the other handlers for the next call. */
static void catch_exit(int status, void *unused)
{
    (void)unused;
    if (current && status == EXIT_SUCCESS)
        end_current();
}

/* A child that the body forks must really exit. */
static void forget_current(void)
{
    current = NULL;
}

struct fiber *fiber_create(void (*body)(void *context), void *context, struct error *error)
{
    size_t size = GUARD_BYTES + FIBER_STACK_BYTES + sizeof(struct fiber);
    uint8_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        error_set(error, VERDICT_ERROR, "cannot make a stack: %s", strerror(errno));
        return NULL;
    }
    mprotect(memory, GUARD_BYTES, PROT_NONE);
    madvise(memory, size, MADV_NOHUGEPAGE); /* or each clone would copy 2 MiB of it */

    uint8_t *stack = memory + GUARD_BYTES;
    struct fiber *fiber = (struct fiber *)(stack + FIBER_STACK_BYTES);
    fiber->inside.stack = stack;
    fiber->inside.stack_size = FIBER_STACK_BYTES;
    fiber->body = body;
    fiber->context = context;

    getcontext(&fiber->entry);
    fiber->entry.uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_BYTES};
    makecontext(&fiber->entry, enter, 0);

    if (__lsan_register_root_region)
        __lsan_register_root_region(stack, FIBER_STACK_BYTES);
    on_exit(catch_exit, NULL);
    pthread_atfork(NULL, NULL, forget_current);
    return fiber;
}

bool fiber_resume(struct fiber *fiber)
{
    assert(!fiber->ended && fiber != current);
    struct fiber *volatile outer = current;
    current = fiber;
    if (_setjmp(fiber->outside.registers) == 0) {
        depart(&fiber->outside, &fiber->inside);
        if (fiber->begun)
            _longjmp(fiber->inside.registers, 1);
        fiber->begun = true;
        setcontext(&fiber->entry);
    }
    arrive(&fiber->outside, &fiber->inside);
    current = outer;
    return !fiber->ended;
}

bool fiber_is_current(const struct fiber *fiber)
{
    return fiber && fiber == current;
}
