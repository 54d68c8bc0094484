/* The surfaces that a vertical line meets, from the top down.
 *
 *     struct column column = column_at(world, x, z);
 *     while (next_surface(&column))
 */
#ifndef IMPORT_COLUMN_H
#define IMPORT_COLUMN_H

#include "collision/mesh.h"

#define SAME_SURFACE 0.01f  /* m; faces within this are one */
#define FLAT_NORMAL_Y 0.95f /* of a floor, facing up or down */
#define HEADROOM 2.5f       /* m, free above a floor */

struct column {
    const rtk_mesh *world;
    rtk_vec3 from;
    rtk_hit surface;
    float headroom; /* above the surface; infinite under the sky */
};

struct column column_at(const rtk_mesh *world, float x, float z);
bool next_surface(struct column *column);

/* Of the surface just found. */
bool is_floor(const struct column *column);

/* The lowest surface over a point that has a floor's headroom, at any slope. `above` is set only if
 * there is one. */
bool find_surface_above(const rtk_mesh *world, rtk_vec3 point, rtk_hit *above);

#endif
