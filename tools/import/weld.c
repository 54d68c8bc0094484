#include "weld.h"

#include "bytes/envelope.h"
#include "core/memory.h"

#define FEWEST_SLOTS 1024

static uint32_t *find_slot(const struct welder *welder, rtk_vec3 vertex)
{
    size_t mask = welder->slot_count - 1;
    for (size_t i = rtk_checksum(&vertex, sizeof vertex) & mask;; i = (i + 1) & mask) {
        uint32_t *slot = &welder->slots[i];
        if (*slot == 0 || memcmp(&welder->mesh->vertices[*slot - 1], &vertex, sizeof vertex) == 0)
            return slot;
    }
}

static void grow(struct welder *welder)
{
    free(welder->slots);
    welder->slot_count = welder->slot_count ? 4 * welder->slot_count : FEWEST_SLOTS;
    welder->slots = allocate(welder->slot_count, sizeof *welder->slots);
    for (uint32_t i = 0; i < welder->mesh->vertex_count; i++)
        *find_slot(welder, welder->mesh->vertices[i]) = i + 1;
}

uint32_t weld(struct welder *welder, rtk_vec3 vertex)
{
    if (welder->mesh->vertex_count >= welder->slot_count / 2)
        grow(welder);

    uint32_t *slot = find_slot(welder, vertex);
    if (*slot)
        return *slot - 1;

    uint32_t index = rtk_draft_vertex(welder->draft, welder->mesh, vertex);
    *slot = welder->draft->failed ? 0 : index + 1;
    return index;
}
