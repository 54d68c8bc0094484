/* The triangles and lines of a scene's parts. */
#ifndef IMPORT_GEOMETRY_H
#define IMPORT_GEOMETRY_H

#include "level.h"
#include "map/draft.h"

/* Sets the level's shift, or refuses a level that is too large for any shift to help. */
bool choose_shift(const struct aiScene *scene, const struct parts *parts, struct level *level,
                  struct error *error);

/* Adds the world, the play area and the edges. What is degenerate or not finite is left out, with a
 * warning. */
bool add_geometry(const struct aiScene *scene, const struct parts *parts, struct level *level,
                  rtk_draft *draft, struct error *error);

/* A part's point, in the map. */
rtk_vec3 place_point(const struct level *level, const struct part *part, struct aiVector3D local);

#endif
