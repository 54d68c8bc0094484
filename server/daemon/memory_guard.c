#include "memory_guard.h"

#include <setjmp.h>
#include <stdatomic.h>

#include "core/memory.h"
#include "os/address_space.h"

enum {
    RESERVE_BYTES = 32 << 20,
    LARGE_BYTES = 1 << 20,
    SESSION_BYTES = 8 << 20, /* a full journal, and the batch that is being written */
};

static void *_Atomic reserve;
static _Thread_local jmp_buf *guard;

static bool handle_shortage(size_t size)
{
    void *held = guard && size >= LARGE_BYTES ? NULL : atomic_exchange(&reserve, NULL);
    if (held)
        address_space_release(held, RESERVE_BYTES);
    else if (guard)
        longjmp(*guard, 1);
    return held != NULL;
}

static bool restore_reserve(void)
{
    if (reserve)
        return true;

    void *none = NULL;
    void *fresh = address_space_claim(RESERVE_BYTES);
    if (fresh && !atomic_compare_exchange_strong(&reserve, &none, fresh))
        address_space_release(fresh, RESERVE_BYTES);
    return fresh != NULL;
}

void memory_guard_init(void)
{
    address_space_economize();
    restore_reserve();
    memory_on_shortage(handle_shortage);
}

bool memory_guarded(void (*work)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *outer = guard;
    if (setjmp(here) != 0) {
        guard = outer;
        return false;
    }

    guard = &here;
    work(context);
    guard = outer;
    return true;
}

bool memory_has_room(uint64_t sessions)
{
    return restore_reserve() && address_space_has_room((sessions + 1) * SESSION_BYTES);
}
