#include "uses.h"

#include <sched.h>

#include "side.h"

static struct {
    struct wire *wire;
    _Atomic uint64_t frame;
    atomic_flag lock;
} uses = {.lock = ATOMIC_FLAG_INIT};

static void observe(enum machine_use use, const char *function)
{
    if (use != USES_SLEEP)
        note_use(use == USES_CLOCK ? USE_CLOCK : USE_ENTROPY, function);
}

void uses_set_up(struct wire *wire)
{
    uses.wire = wire;
    stand_in_observer = observe;
}

void uses_set_frame(uint64_t frame)
{
    uses.frame = frame;
}

static void add_use(struct use_list *list, const char *name)
{
    /* Of a long path, the end says the most. */
    size_t length = strlen(name);
    size_t cut = length < USE_NAME_BYTES ? 0 : length - (USE_NAME_BYTES - 1);
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name + cut) == 0)
            return;
    }

    list->has_more = list->count == MOST_USES;
    if (list->has_more)
        return;
    struct use *use = &list->items[list->count++];
    *use = (struct use){uses.frame, uses.wire->activity, .is_cut = cut > 0};
    memcpy(use->name, name + cut, length - cut);
}

void note_use(enum use_kind kind, const char *name)
{
    /* What a game does as it is destroyed has no bearing on a frame. */
    if (!uses.wire || in_host || !name || uses.wire->activity == ACTIVITY_DESTROY)
        return;

    while (atomic_flag_test_and_set_explicit(&uses.lock, memory_order_acquire))
        sched_yield();
    add_use(&uses.wire->observations.uses[kind], name);
    atomic_flag_clear_explicit(&uses.lock, memory_order_release);
}
