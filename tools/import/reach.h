/* Tries out a place to start: drops a skater there, and measures the ground that they can reach.
 * docs/maps.md has the rules. */
#ifndef IMPORT_REACH_H
#define IMPORT_REACH_H

#include "collision/mesh.h"

#define LARGEST_REACH 5000.0f /* m^2; no more is measured */

/* What has been learned about a map's ground. Release it with free(). */
struct scout;
struct scout *scout_new(const rtk_mesh *world);

/* Moves a point to where a skater who is left alone there comes to rest. False if they fall or roll
 * out of the world, or onto an excluded surface. */
bool come_to_rest(const rtk_mesh *world, rtk_vec3 *point);

/* The rest take a point on the ground. This gives m^2, and stops at `enough`. */
float measure_reach(struct scout *scout, rtk_vec3 point, float enough);

/* The most that can be reached from anywhere on the level's own ground: no roof counts. */
float largest_reach(struct scout *scout);

/* Whether it is under the level's own ground, as collision under a town's streets is. */
bool is_buried(struct scout *scout, rtk_vec3 point);

enum place_fault {
    NO_FAULT,
    FALLS,
    BURIED,
    CRAMPED /* it reaches less than half of the largest reach */
};

/* For a place that the importer may pick, which may be in the air. A fault is remembered for all
 * the ground in reach, so it is cheap to try many places there. */
enum place_fault try_place(struct scout *scout, rtk_vec3 point);

/* The same, but only from memory: a place that is not known to be bad may still be. */
bool is_known_to_be_bad(struct scout *scout, rtk_vec3 point);

#endif
