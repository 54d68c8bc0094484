/* A blend space's weights by another road than the kit's: determinants in place of face normals,
 * and the corners of a linear program in place of cutting edges. */
#ifndef TESTS_SLOW_SOLVER_H
#define TESTS_SLOW_SOLVER_H

#include "animation/blend_space.h"

/* Adds each child's weight to its entry, which starts at 0. */
void slow_weights(const rtk_blend_space *space, const float *point, double *weights);

#endif
