#include "edges.h"

static struct {
    struct edges *list; /* NULL while the module's constructors run */
    uintptr_t landmark;
    uint64_t frame;
    uint32_t previous;
} edges;

void edges_open(struct edges *list, uintptr_t landmark)
{
    edges.list = list;
    edges.landmark = landmark;
}

void edges_begin_frame(uint64_t frame)
{
    edges.frame = frame;
    edges.previous = 0;
}

/* The compiler calls this from each block of the game's code. The game's threads may race here,
 * which can lose an edge but does no other harm. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void)
{
    uint64_t distance = (uintptr_t)__builtin_return_address(0) - edges.landmark;
    uint32_t block = (uint32_t)((distance * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - EDGE_BITS));
    uint32_t edge = block ^ edges.previous;
    edges.previous = block >> 1; /* so that there and back are two edges */

    struct edges *list = edges.list;
    if (!list || list->taken[edge])
        return;
    list->taken[edge] = true;
    list->firsts[list->count++ % EDGES] = (struct first_edge){(uint32_t)edges.frame, edge};
}
