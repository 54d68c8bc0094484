/* Blend spaces: which children contribute at a point of parameter space, and how much. */
#ifndef KIT_ANIMATION_BLEND_SPACE_H
#define KIT_ANIMATION_BLEND_SPACE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    RTK_MAX_DIMENSIONS = 3,
    RTK_MAX_CORNERS = RTK_MAX_DIMENSIONS + 1,
};

/* A segment, triangle or tetrahedron. Face i is the one opposite vertex i. */
typedef struct rtk_simplex {
    uint32_t children[RTK_MAX_CORNERS];
    double vertices[RTK_MAX_CORNERS][RTK_MAX_DIMENSIONS];
    double normals[RTK_MAX_CORNERS][RTK_MAX_DIMENSIONS]; /* unit, from face i toward vertex i */
    double inverse_heights[RTK_MAX_CORNERS];
} rtk_simplex;

typedef struct rtk_blend_space {
    uint32_t dimensions;
    const rtk_simplex *simplices;
    uint32_t simplex_count; /* at least 1 */
} rtk_blend_space;

/* The children that contribute, in their simplex's order. Weights are over 0 and sum to 1. */
typedef struct rtk_weights {
    uint32_t count;
    uint32_t children[RTK_MAX_CORNERS];
    float weights[RTK_MAX_CORNERS];
} rtk_weights;

/* Works out normals and inverse heights from the vertices. False if the simplex is flat. */
bool rtk_simplex_prepare(rtk_simplex *simplex, uint32_t dimensions);

/* The first simplex that holds the point gives the weights. A point outside the hull is moved into
 * each simplex, honoring earlier parameters first, and the nearest result wins. It must be finite.
 */
rtk_weights rtk_blend_space_weights(const rtk_blend_space *space, const float *point);

#endif
