/* Finds real ground in a level that does not say where to start. docs/maps.md has the rule. */
#ifndef IMPORT_GROUND_H
#define IMPORT_GROUND_H

#include "reach.h"

/* The real ground nearest the middle of the floors, to within 0.5 m. False if there is none. */
bool find_real_ground(const rtk_mesh *world, struct scout *scout, rtk_vec3 *ground);

#endif
