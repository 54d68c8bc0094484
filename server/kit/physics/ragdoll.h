/* Jointed rigid bodies that tumble over a mesh.
 *
 * Joints and contacts are met by moving the bodies, in short substeps, and velocities follow from
 * the moves. That stays stable under any impact. Each body has one moment of inertia for all axes,
 * meets the mesh with spheres, and passes through the other bodies. */
#ifndef KIT_PHYSICS_RAGDOLL_H
#define KIT_PHYSICS_RAGDOLL_H

#include "collision/mesh.h"
#include "physics/body.h"

#define RTK_RAGDOLL_MOST_BODIES 16
#define RTK_RAGDOLL_MOST_SPHERES 24
#define RTK_RAGDOLL_LARGEST_BODY 0.5f /* m from its center to the far side of a sphere */

typedef struct rtk_ragdoll_mass {
    float inverse_mass;
    float inverse_inertia;
} rtk_ragdoll_mass;

/* Holds a point of the child to a point of the parent. The limits bound the x, y and z of the
 * child's rotation in the parent's frame: each is the sine of half an angle about that axis. Limits
 * of 0 about two axes make a hinge. No joint bends by more than 140 degrees in all. */
typedef struct rtk_joint {
    int parent, child;
    rtk_vec3 on_parent, on_child;
    rtk_vec3 least, most;
} rtk_joint;

typedef struct rtk_ragdoll_sphere {
    int body;
    rtk_vec3 center; /* in the body's frame */
    float radius;
    float friction;
} rtk_ragdoll_sphere;

/* What does not change. The bodies themselves are the caller's array, of body_count. */
typedef struct rtk_ragdoll {
    int body_count, joint_count, sphere_count;
    rtk_ragdoll_mass masses[RTK_RAGDOLL_MOST_BODIES];
    rtk_joint joints[RTK_RAGDOLL_MOST_BODIES];
    rtk_ragdoll_sphere spheres[RTK_RAGDOLL_MOST_SPHERES];
} rtk_ragdoll;

/* After posing the bodies: brings back each sphere that the mesh hides from a point known to be in
 * the open, so that no limb starts on the far side of a wall. */
void rtk_ragdoll_untangle(const rtk_ragdoll *ragdoll, rtk_body *bodies, const rtk_mesh *mesh,
                          rtk_vec3 in_the_open);

/* Advances by about a 60th of a second. No sphere's center crosses a triangle, at any speed. */
void rtk_ragdoll_step(const rtk_ragdoll *ragdoll, rtk_body *bodies, const rtk_mesh *mesh,
                      float time);

#endif
