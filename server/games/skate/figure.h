/* The skater's build: the ragdoll's bodies, and where they are joined.
 *
 * All is given in the rest pose: standing with the soles at the origin, facing +Z, the left side
 * toward +X, arms hanging, and every body unrotated. So a body at (position, rotation) has its
 * joint at position + rotation * (anchor - center). */
#ifndef SKATE_FIGURE_H
#define SKATE_FIGURE_H

#include "math/vector.h"

/* A parent comes before its children. */
enum skate_limb_id {
    SKATE_PELVIS,
    SKATE_CHEST,
    SKATE_HEAD,
    SKATE_LEFT_UPPER_ARM,
    SKATE_LEFT_FOREARM,
    SKATE_RIGHT_UPPER_ARM,
    SKATE_RIGHT_FOREARM,
    SKATE_LEFT_THIGH,
    SKATE_LEFT_SHIN,
    SKATE_RIGHT_THIGH,
    SKATE_RIGHT_SHIN,
    SKATE_LIMBS
};

/* A capsule along its own Y. */
typedef struct skate_limb {
    int parent;        /* -1 for the pelvis */
    rtk_vec3 anchor;   /* the joint with the parent; for the pelvis, its center */
    rtk_vec3 center;   /* of the capsule, and of its mass */
    float half_length; /* from the center to the center of either end */
    float radius;
    float mass;
} skate_limb;

extern const skate_limb skate_limbs[SKATE_LIMBS];

#endif
