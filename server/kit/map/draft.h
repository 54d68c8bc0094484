/* Makes a map a piece at a time. When memory runs out, `failed` is set and stays set: add
 * everything, then check what rtk_draft_finish() returns. */
#ifndef KIT_MAP_DRAFT_H
#define KIT_MAP_DRAFT_H

#include "map/map.h"

/* Starts zeroed. The start is set directly in `map`, which the caller frees in any case. */
typedef struct rtk_draft {
    rtk_map map;
    bool failed;
} rtk_draft;

/* `mesh` is the draft's world or its play area. Returns the index for faces to use. */
uint32_t rtk_draft_vertex(rtk_draft *draft, rtk_mesh *mesh, rtk_vec3 vertex);
void rtk_draft_face(rtk_draft *draft, rtk_mesh *mesh, rtk_face face);

/* Both add to the world, with vertices of their own. A quad's corners go round it. */
void rtk_draft_triangle(rtk_draft *draft, rtk_triangle triangle, uint8_t category);
void rtk_draft_quad(rtk_draft *draft, const rtk_vec3 corners[4], uint8_t category);

void rtk_draft_edge(rtk_draft *draft, rtk_segment edge);

/* A name that is too long is cut, between characters. */
void rtk_draft_location(rtk_draft *draft, const char *name, rtk_vec3 position, float heading);

/* Indexes the map. Add nothing afterwards. */
bool rtk_draft_finish(rtk_draft *draft);

#endif
