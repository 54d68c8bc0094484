/* Adds vertices to a mesh without adding any twice. Most formats repeat them for each face. */
#ifndef IMPORT_WELD_H
#define IMPORT_WELD_H

#include <stddef.h>

#include "map/draft.h"

/* (struct welder){.draft = &draft, .mesh = &draft.map.world}. Free `slots` afterwards. */
struct welder {
    rtk_draft *draft;
    rtk_mesh *mesh;
    uint32_t *slots; /* a hash table of indices, each plus 1 */
    size_t slot_count;
};

uint32_t weld(struct welder *welder, rtk_vec3 vertex);

#endif
