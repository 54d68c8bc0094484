#include "physics/ragdoll.h"

#define CALM_SUBSTEPS 4
#define MOST_SUBSTEPS 12
#define SPEED_PER_SUBSTEP 3.0f /* m/s */
#define CONTACT_MARGIN 0.03f   /* m */
#define FASTEST 50.0f          /* m/s */
#define FASTEST_SPIN 25.0f     /* rad/s */
#define SPIN_DAMPING 3.0f      /* 1/s */
#define FASTEST_RELEASE 1.0f   /* m/s at which a sphere that starts sunk comes out */

/* The sine of half of 140 degrees. At half a turn, a bend would jump to the opposite limits. */
#define WIDEST_BEND 0.94f

/* A surface that a sphere may meet in this step: its center stays where normal . center >= level.
 */
typedef struct barrier {
    const rtk_ragdoll_sphere *sphere;
    rtk_vec3 normal;
    float level;
} barrier;

/* Positions are relative to `origin`: far out in a level, a float could not hold a substep's move.
 */
typedef struct solver {
    const rtk_ragdoll *ragdoll;
    rtk_body *bodies;
    rtk_vec3 origin;
    rtk_transform before[RTK_RAGDOLL_MOST_BODIES]; /* this substep */
    barrier barriers[RTK_RAGDOLL_MOST_SPHERES * RTK_MOST_CONTACTS];
    int barrier_count;
} solver;

static inline rtk_vec3 sphere_center(const rtk_ragdoll_sphere *sphere, const rtk_body *bodies)
{
    return rtk_to_world(bodies[sphere->body].frame, sphere->center);
}

/* Leaves the quaternion a little long. It is normalized once, when the substep ends. */
static inline void turn(rtk_quat *rotation, rtk_vec3 by)
{
    rtk_quat change = rtk_quat_multiply((rtk_quat){by.x, by.y, by.z, 0}, *rotation);
    *rotation = rtk_quat_add_scaled(*rotation, change, 0.5f);
}

/* How far the point at `arm` moves along a push, for each unit of it. */
static inline float give(rtk_ragdoll_mass mass, rtk_vec3 arm, rtk_vec3 push, float squared)
{
    return mass.inverse_mass +
           mass.inverse_inertia * rtk_length_squared(rtk_cross(arm, push)) / squared;
}

static inline void shove(rtk_transform *frame, rtk_ragdoll_mass mass, rtk_vec3 arm, rtk_vec3 push)
{
    frame->position = rtk_add_scaled(frame->position, push, mass.inverse_mass);
    turn(&frame->rotation, rtk_scale(rtk_cross(arm, push), mass.inverse_inertia));
}

static void limit_joint(const solver *solve, const rtk_joint *joint)
{
    rtk_quat *parent = &solve->bodies[joint->parent].frame.rotation;
    rtk_quat *child = &solve->bodies[joint->child].frame.rotation;
    rtk_quat bend = rtk_quat_multiply(rtk_quat_inverse(*parent), *child);
    rtk_vec3 axis = rtk_scale((rtk_vec3){bend.x, bend.y, bend.z}, bend.w < 0 ? -1 : 1);
    rtk_vec3 allowed =
        rtk_limit_length(rtk_lowest(rtk_highest(axis, joint->least), joint->most), WIDEST_BEND);
    if (rtk_distance_squared(axis, allowed) == 0)
        return;

    /* The vector part of allowed * inverse(bend), which is half the turn that is owed. */
    float allowed_w = sqrtf(1 - rtk_length_squared(allowed));
    rtk_vec3 owed = rtk_sub(rtk_scale(allowed, fabsf(bend.w)), rtk_scale(axis, allowed_w));
    owed = rtk_rotate(*parent, rtk_add(owed, rtk_cross(axis, allowed)));

    float of_parent = solve->ragdoll->masses[joint->parent].inverse_inertia;
    float of_child = solve->ragdoll->masses[joint->child].inverse_inertia;
    float share = 2 / (of_parent + of_child);
    turn(parent, rtk_scale(owed, -share * of_parent));
    turn(child, rtk_scale(owed, share * of_child));
}

static void close_joint(const solver *solve, const rtk_joint *joint)
{
    rtk_transform *parent = &solve->bodies[joint->parent].frame;
    rtk_transform *child = &solve->bodies[joint->child].frame;
    rtk_vec3 parent_arm = rtk_rotate(parent->rotation, joint->on_parent);
    rtk_vec3 child_arm = rtk_rotate(child->rotation, joint->on_child);
    rtk_vec3 gap =
        rtk_sub(rtk_add(parent->position, parent_arm), rtk_add(child->position, child_arm));
    float squared = rtk_length_squared(gap);
    if (squared < 1e-12f)
        return;

    rtk_ragdoll_mass parent_mass = solve->ragdoll->masses[joint->parent];
    rtk_ragdoll_mass child_mass = solve->ragdoll->masses[joint->child];
    rtk_vec3 push = rtk_scale(gap, 1 / (give(parent_mass, parent_arm, gap, squared) +
                                        give(child_mass, child_arm, gap, squared)));
    shove(parent, parent_mass, parent_arm, rtk_negate(push));
    shove(child, child_mass, child_arm, push);
}

static void meet_barrier(const solver *solve, const barrier *met)
{
    const rtk_ragdoll_sphere *sphere = met->sphere;
    rtk_transform *frame = &solve->bodies[sphere->body].frame;
    rtk_vec3 arm = rtk_rotate(frame->rotation, sphere->center);
    rtk_vec3 center = rtk_add(frame->position, arm);
    float depth = met->level - rtk_dot(met->normal, center);
    if (depth <= 1e-6f)
        return;

    /* Friction takes back the substep's slide, up to its share of the depth. */
    rtk_vec3 moved = rtk_sub(center, rtk_to_world(solve->before[sphere->body], sphere->center));
    rtk_vec3 slide = rtk_limit_length(rtk_reject(moved, met->normal), sphere->friction * depth);
    rtk_vec3 push = rtk_sub(rtk_scale(met->normal, depth), slide);

    rtk_ragdoll_mass mass = solve->ragdoll->masses[sphere->body];
    shove(frame, mass, arm, rtk_scale(push, 1 / give(mass, arm, push, rtk_length_squared(push))));
}

static void take_velocities(rtk_body *body, rtk_transform before, float time)
{
    body->frame.rotation = rtk_quat_normalize(body->frame.rotation);
    rtk_quat change = rtk_quat_multiply(body->frame.rotation, rtk_quat_inverse(before.rotation));
    float rate = (change.w < 0 ? -2 : 2) * (1 / time - SPIN_DAMPING);
    rtk_vec3 moved = rtk_sub(body->frame.position, before.position);

    body->velocity = rtk_limit_length(rtk_scale(moved, 1 / time), FASTEST);
    body->spin =
        rtk_limit_length(rtk_scale((rtk_vec3){change.x, change.y, change.z}, rate), FASTEST_SPIN);
}

static void substep(solver *solve, float time)
{
    const rtk_ragdoll *ragdoll = solve->ragdoll;
    for (int i = 0; i < ragdoll->body_count; i++) {
        rtk_body *body = &solve->bodies[i];
        solve->before[i] = body->frame;
        body->velocity.y -= RTK_GRAVITY * time;
        rtk_body_advance(body, time);
    }
    for (int i = 0; i < ragdoll->joint_count; i++) {
        limit_joint(solve, &ragdoll->joints[i]);
        close_joint(solve, &ragdoll->joints[i]);
    }
    for (int i = 0; i < solve->barrier_count; i++)
        meet_barrier(solve, &solve->barriers[i]);
    for (int i = 0; i < ragdoll->body_count; i++)
        take_velocities(&solve->bodies[i], solve->before[i], time);
}

static void find_barriers(solver *solve, const rtk_ragdoll_sphere *sphere, rtk_vec3 center,
                          const rtk_mesh *mesh, float time)
{
    const rtk_body *body = &solve->bodies[sphere->body];
    rtk_vec3 velocity = rtk_body_velocity_at(body, rtk_sub(center, body->frame.position));
    rtk_contact contacts[RTK_MOST_CONTACTS];
    int count = rtk_mesh_touch(mesh, (rtk_capsule){{center, center}, sphere->radius},
                               rtk_scale(velocity, time), CONTACT_MARGIN, contacts);

    for (int i = 0; i < count; i++) {
        float room = rtk_maxf(contacts[i].gap, -FASTEST_RELEASE * time / 2);
        float height = rtk_dot(contacts[i].normal, rtk_sub(center, solve->origin));
        solve->barriers[solve->barrier_count++] =
            (barrier){sphere, contacts[i].normal, height - room};
    }
}

static void keep_on_this_side(const rtk_ragdoll_sphere *sphere, rtk_body *bodies,
                              const rtk_mesh *mesh, rtk_vec3 from)
{
    rtk_vec3 center = sphere_center(sphere, bodies);
    rtk_vec3 stopped = center;
    rtk_hit hit;
    if (!rtk_mesh_stop_short(mesh, from, &stopped, &hit))
        return;

    rtk_body *body = &bodies[sphere->body];
    body->frame.position = rtk_add(body->frame.position, rtk_sub(stopped, center));
    if (rtk_dot(body->velocity, hit.normal) < 0)
        body->velocity = rtk_reject(body->velocity, hit.normal);
}

void rtk_ragdoll_untangle(const rtk_ragdoll *ragdoll, rtk_body *bodies, const rtk_mesh *mesh,
                          rtk_vec3 in_the_open)
{
    for (int i = 0; i < ragdoll->sphere_count; i++)
        keep_on_this_side(&ragdoll->spheres[i], bodies, mesh, in_the_open);
}

static void shift(rtk_body *bodies, int count, rtk_vec3 by)
{
    for (int i = 0; i < count; i++)
        bodies[i].frame.position = rtk_add(bodies[i].frame.position, by);
}

/* An impact needs short substeps to keep the joints together; free flight and rest do not. */
static int count_substeps(const solver *solve)
{
    float closing = 0;
    for (int i = 0; i < solve->barrier_count; i++) {
        const barrier *near = &solve->barriers[i];
        rtk_vec3 velocity = solve->bodies[near->sphere->body].velocity;
        closing = rtk_maxf(closing, -rtk_dot(velocity, near->normal));
    }
    return (int)rtk_clampf(CALM_SUBSTEPS + closing / SPEED_PER_SUBSTEP, 1, MOST_SUBSTEPS);
}

/* Holds all that the spheres look at for their barriers. */
static rtk_box reach_of(const rtk_ragdoll *ragdoll, const rtk_body *bodies, float time)
{
    rtk_box reach = RTK_EMPTY_BOX;
    for (int i = 0; i < ragdoll->body_count; i++) {
        rtk_vec3 now = bodies[i].frame.position;
        reach = rtk_box_include(rtk_box_include(reach, now),
                                rtk_add_scaled(now, bodies[i].velocity, time));
    }
    return rtk_box_grow(reach,
                        RTK_RAGDOLL_LARGEST_BODY * (1 + FASTEST_SPIN * time) + CONTACT_MARGIN);
}

void rtk_ragdoll_step(const rtk_ragdoll *ragdoll, rtk_body *bodies, const rtk_mesh *mesh,
                      float time)
{
    solver solve;
    solve.ragdoll = ragdoll;
    solve.bodies = bodies;
    solve.origin = bodies[0].frame.position;
    solve.barrier_count = 0;

    rtk_mesh near = rtk_mesh_near(mesh, reach_of(ragdoll, bodies, time));
    int sphere_count = ragdoll->sphere_count;
    rtk_vec3 starts[RTK_RAGDOLL_MOST_SPHERES];
    for (int i = 0; i < sphere_count; i++) {
        starts[i] = sphere_center(&ragdoll->spheres[i], bodies);
        find_barriers(&solve, &ragdoll->spheres[i], starts[i], &near, time);
    }

    int substeps = count_substeps(&solve);
    shift(bodies, ragdoll->body_count, rtk_negate(solve.origin));
    for (int i = 0; i < substeps; i++)
        substep(&solve, time / (float)substeps);
    shift(bodies, ragdoll->body_count, solve.origin);

    /* A joint can drag a sphere further than its barriers were looked for. */
    for (int i = 0; i < sphere_count; i++) {
        const rtk_ragdoll_sphere *sphere = &ragdoll->spheres[i];
        if (rtk_distance(starts[i], sphere_center(sphere, bodies)) > CONTACT_MARGIN)
            keep_on_this_side(sphere, bodies, mesh, starts[i]);
    }
}
